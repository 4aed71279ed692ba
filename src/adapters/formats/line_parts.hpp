#pragma once

#include <string>
#include <vector>

#include "adapters/formats/text_input.hpp"

namespace benchgate {

/// A piece of a printed line, such as "block_size 32 | time 0.04 ms | bandwidth 1091.2 GB/s".
struct LinePart {
  enum class Kind {
    /// One or more in a row: "block_size".
    words,
    /// Punctuation: "|".
    mark,
    /// A whole number, which is likely a parameter: "32".
    integer,
    /// A measurement that makes no row: "1091.2".
    figure,
    /// One that does: "0.04".
    value,
    /// Its unit: "ms".
    unit
  };

  Kind kind = Kind::words;
  std::string text;
  /// For a value, the word that tells it from the line's others.
  std::string label;
};

using LineParts = std::vector<LinePart>;

/// Whether these words before a time say that it is of the code that checks a kernel, such as "CPU".
bool names_reference(const std::string& words);

/// The lines that hold a time, or else those that hold a rate, or else those that hold a fraction with no
/// unit. Each has at least one `value`.
std::vector<LineParts> lines_with_measurements(const Lines& lines);

}  // namespace benchgate
