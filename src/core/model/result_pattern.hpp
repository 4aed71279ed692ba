#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/model/project.hpp"

namespace benchgate {

/// What is wrong with a `pattern` or a `unit`.
struct PatternFault {
  /// The key or option to blame.
  std::string key;
  /// The cause and the remedy.
  std::string message;
};

/// The numbers of the pattern's groups of one kind, with their labels. With the kind "value", the group
/// `value_ours` has the label "ours", and `value` an empty one.
std::map<int, std::string> labelled_groups(const std::map<std::string, int>& groups, const std::string& kind);

/// Makes a pattern imply its tool, and checks it before anything is built or run.
std::optional<PatternFault> settle_pattern(ReadOptions& options);

}  // namespace benchgate
