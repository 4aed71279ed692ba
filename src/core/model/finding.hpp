#pragma once

#include <string>

namespace benchgate {

/// One line of a doctor's report.
struct Finding {
  enum class Level { ok, warning, failed };

  std::string subject;
  Level level = Level::ok;
  /// What was found, and the fix if one is needed.
  std::string text;
};

}  // namespace benchgate
