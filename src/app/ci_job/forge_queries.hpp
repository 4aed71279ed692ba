#pragma once

#include <functional>

#include "app/ci_job/ci_event.hpp"
#include "reporting/forge/github.hpp"

namespace benchgate {

enum class ForgeReply { given, refused, missing };

/// Repeats the call a few times while the forge is down. If it fails, warns that benchgate "could not
/// `what`".
ForgeReply call_forge(const std::string& what, const std::function<void()>& call);

/// Whether the event's repository is on a forge that speaks GitHub's API.
bool has_forge_api(const CiEvent& event);

struct LatestHead {
  ForgeReply reply = ForgeReply::refused;
  /// Empty if the forge did not tell.
  std::string commit;
};

/// Adds what only the forge knows: a pull request's present labels, and its target or number if the event
/// lacks them. With no token, or no answer, the event stays as it is.
LatestHead ask_forge_about(CiEvent& event, const std::optional<ForgeAccess>& access);

}  // namespace benchgate
