#include "app/ci_job/forge_queries.hpp"

#include <fmt/format.h>

#include "core/model/repository_name.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/job_log.hpp"

namespace benchgate {

ForgeReply call_forge(const std::string& what, const std::function<void()>& call) {
  constexpr int most_attempts = 4;
  for (int attempt = 1;; ++attempt) {
    try {
      call();
      return ForgeReply::given;
    } catch (const std::runtime_error& error) {
      const auto* refusal = dynamic_cast<const ForgeError*>(&error);
      const bool is_refused = refusal != nullptr && (refusal->is_permanent() || refusal->status == 401);
      if (is_refused || attempt == most_attempts) {
        print_warning(fmt::format("could not {}: {}", what, error.what()));
        return is_refused ? ForgeReply::refused : ForgeReply::missing;
      }
    }
    sleep_unless_interrupted(std::chrono::milliseconds(250 << attempt));
  }
}

bool has_forge_api(const CiEvent& event) {
  return event.system != CiSystem::gitlab && is_repository_name(event.repository) &&
         !event.repository.starts_with("local/");
}

LatestHead ask_forge_about(CiEvent& event, const std::optional<ForgeAccess>& access) {
  const bool is_sought = event.kind == CiEvent::Kind::pull_request && event.pull_request == 0;
  if (!access || !has_forge_api(event) || (event.pull_request == 0 && !is_sought)) return {};
  LatestHead head;
  head.reply = call_forge("ask the forge about the pull request", [&] {
    GitHub forge(*access);
    std::vector<PullRequest> found =
        is_sought ? forge.open_pull_requests(event.repository)
                  : std::vector{forge.pull_request(event.repository, event.pull_request)};
    // Anybody can open a pull request with another's commit, so the branch must agree too.
    if (is_sought)
      std::erase_if(found, [&](const PullRequest& one) {
        return one.head != event.head || one.source != event.source;
      });
    if (found.size() != 1) return;
    event.pull_request = found.front().number;
    event.labels = found.front().labels;
    if (event.target_branch.empty()) event.target_branch = found.front().base;
    head.commit = found.front().head;
  });
  return head;
}

}  // namespace benchgate
