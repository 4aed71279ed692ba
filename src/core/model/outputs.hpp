#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace benchgate {

/// One array that is not identical on the two sides.
struct OutputGap {
  /// Such as "the result" or "x.grad".
  std::string what;
  /// Of its elements on the previous side, such as "float32".
  std::string type;
  /// The largest difference, as a share of the element's magnitude plus the array's mean one.
  double error = 0;
  /// The same, between two processes of the previous side.
  double own_error = 0;
  /// A difference that has no size, such as "is float16, and was float32".
  std::string mismatch;
};

/// What a Python driver found when it compared a row's outputs.
struct OutputFindings {
  std::vector<OutputGap> gaps;
  /// Why the outputs may differ even if there is no gap.
  std::string obstacle;
};

enum class OutputState { same, different, not_compared };
constexpr auto names_of(OutputState /*tag*/) {
  return std::to_array<std::string_view>({"same", "different", "not_compared"});
}

struct Outputs {
  OutputState state = OutputState::not_compared;
  std::optional<double> largest_error;
  /// What differs, or why nothing could be compared.
  std::string note;
};

}  // namespace benchgate
