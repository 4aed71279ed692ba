#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/formats/heading.hpp"
#include "adapters/formats/text_input.hpp"

namespace benchgate {

/// What the columns of a table that any program may write are for.
struct CsvLayout {
  char separator = ',';
  std::size_t first_row = 0;
  /// Empty for a table with no header.
  std::vector<std::string> titles;
  std::size_t name = 0;
  std::size_t value = 1;
  std::size_t unit = 2;
  /// Of the value's column.
  Heading heading;
  /// The columns that may tell rows of one name apart.
  std::vector<std::size_t> parameters;
  /// The other measurements.
  std::vector<std::size_t> counters;
  /// A column such as `run` numbers the repetitions.
  bool has_repetitions = false;
};

/// From the first line whose titles name a column of names and one of values.
std::optional<CsvLayout> find_titled_layout(const Lines& lines);

/// From the first line that is a name and a number, and any titles above it.
std::optional<CsvLayout> find_untitled_layout(const Lines& lines, bool is_known_csv);

/// "12.5 ms" as its number and its unit.
std::pair<std::string, std::string> split_quantity(const std::string& cell);

}  // namespace benchgate
