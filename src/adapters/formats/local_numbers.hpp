#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "adapters/formats/text_input.hpp"

namespace benchgate {

/// A regular expression for a number without a sign, as a locale writes it where spaces part the columns.
inline constexpr std::string_view local_number_pattern = R"(\d(?:[.,'’\x{202F}]?\d)*(?:[eE][-+]?\d+)?)";

/// For a message about numbers that a locale has made unreadable.
inline constexpr std::string_view locale_remedy =
    "have the program write its numbers in the C locale, as with LC_ALL=C";

/// Reads numbers by the one convention that a file shows: 1,234.5 or 1.234,5.
class LocalNumbers {
 public:
  /// `separator` is a CSV's. Semicolons suggest decimal commas.
  explicit LocalNumbers(char separator = ',') : separator_(separator) {}

  void observe(const std::string& cell);

  /// Nothing for a cell that is no number, or could be two different ones.
  std::optional<double> read(const std::string& cell) const;

  bool is_ambiguous(const std::string& cell) const;

  /// The same as read(), for a cell of this line. Throws InputError if it is ambiguous.
  std::optional<double> read_clear(const std::string& cell, const Lines& lines, std::size_t line) const;

 private:
  char separator_;
  bool saw_decimal_point_ = false;
  bool saw_decimal_comma_ = false;
};

}  // namespace benchgate
