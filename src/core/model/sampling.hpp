#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/tool.hpp"

namespace benchgate {

/// Whether a harness keeps its own settings, or benchgate shortens each benchmark. Short samples read a few
/// percent higher, so values of the two kinds are never compared.
enum class Sampling { own, shortened };
constexpr auto names_of(Sampling /*tag*/) {
  return std::to_array<std::string_view>({"own", "short"});
}

/// How benchgate ran one suite.
struct SuiteMethod {
  std::string suite;
  /// Empty for a plain command, to which benchgate adds nothing.
  std::optional<Tool> harness;
  Sampling sampling = Sampling::own;
  /// What both sides were given to shorten them.
  std::vector<std::string> flags;
  /// How long the shortened rows' one longer window was, in seconds. Empty if there was none.
  std::optional<double> window;
};

}  // namespace benchgate
