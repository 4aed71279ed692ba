#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/project.hpp"

namespace benchgate {

/// What is wrong with a `pattern` or a `unit`.
struct PatternFault {
  /// The key or option to blame.
  std::string key;
  /// The cause and the remedy.
  std::string message;
};

/// With the kind "value", the group `value_ours` has the label "ours", `value` an empty one, and others none.
std::optional<std::string> label_of_group(std::string_view group, std::string_view kind);

/// Makes a pattern imply its tool, and checks it before anything is built or run.
std::optional<PatternFault> settle_pattern(ReadOptions& options);

}  // namespace benchgate
