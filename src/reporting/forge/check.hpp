#pragma once

#include <string>

#include "core/model/report.hpp"

namespace benchgate {

/// The later in this list, the more it counts when several testbeds share one check.
enum class CheckState { success, neutral, cancelled, failure, queued, running, needs_approval };

/// What a commit is shown with: a check run for an App, and a commit status otherwise.
struct Check {
  CheckState state = CheckState::queued;
  std::string title;
  /// Markdown; a status has no room for it.
  std::string summary;
  /// Its page in the dashboard, if that has a known address.
  std::string url;
};

inline constexpr const char* check_name = "benchgate";
inline constexpr const char* rerun_button = "rerun";

/// A check fails exactly when the report did not pass. One that passed with gaps is neutral.
CheckState check_state_of(const Report& report);

}  // namespace benchgate
