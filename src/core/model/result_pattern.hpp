#pragma once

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

/// Makes a pattern imply its tool, and checks it before anything is built or run.
std::optional<PatternFault> settle_pattern(ReadOptions& options);

}  // namespace benchgate
