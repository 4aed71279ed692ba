#pragma once

#include <array>
#include <string>
#include <vector>

#include "adapters/formats/local_numbers.hpp"
#include "adapters/formats/text_input.hpp"

namespace benchgate {

inline constexpr std::array csv_separators{'\t', ';', ','};

struct CsvRecord {
  /// The index of the line that it starts on.
  std::size_t line = 0;
  /// Unquoted and trimmed.
  std::vector<std::string> cells;

  const std::string& cell(std::size_t column) const;
};

/// The records from the line `first` on that are not blank. Throws InputError if a quote never closes.
std::vector<CsvRecord> csv_records(const Lines& lines, std::size_t first, char separator);

/// The cells of one line, however its quotes stand.
std::vector<std::string> csv_cells(std::string_view line, char separator);

/// An empty cell, "NaN", "n/a" and the like.
bool means_no_value(const std::string& cell);

/// A parameter's value as a name shows it: 1024.000000 as "1024".
std::string point_text(double value);

}  // namespace benchgate
