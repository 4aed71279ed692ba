#include "forge_sync/poller.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/system/interrupt.hpp"
#include "core/util/text.hpp"
#include "core/util/timestamp.hpp"
#include "forge_sync/command_text.hpp"
#include "forge_sync/remote_branches.hpp"
#include "jobs/mirror.hpp"
#include "jobs/queue.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/pull_requests.hpp"
#include "reporting/store/server_state.hpp"

namespace benchgate {
namespace {

/// A comment can show up in the list after a later one has.
constexpr std::int64_t overlap_seconds = 120;
constexpr std::int64_t tolerated_skew_seconds = 600;

class Poll {
 public:
  Poll(store::Database& database, const Settings& settings, const RepositorySettings& repository,
       GitHub& github)
      : database_(database),
        github_(github),
        mirror_(settings, repository, &github),
        queue_(database, repository),
        repository_(queue_.repository()),
        cursor_(store::poll_cursor(database, repository_.id)) {}

  void pull_requests() {
    std::vector<std::int64_t> unlisted = store::open_pull_requests(database_, repository_.id);
    for (const PullRequest& pull_request : github_.open_pull_requests(repository_.name)) {
      queue_.notice(pull_request,
                    pull_request.updated_at < cursor_.followed_since ? Source::old : Source::event);
      std::erase(unlisted, pull_request.number);
    }
    // Closed, most likely; but a list can also skip one when its pages shift.
    for (const std::int64_t number : unlisted)
      store::add_task(database_, repository_.id, store::OutboxTaskKind::refresh, number, false);
  }

  void commands() {
    const std::int64_t since = std::max(cursor_.followed_since, cursor_.comments_since - overlap_seconds);
    for (const Comment& comment : github_.comments_since(repository_.name, since)) {
      if (const auto command = command_in(comment)) store::add_command(database_, repository_.id, *command);
      cursor_.comments_since = std::max(cursor_.comments_since, comment.updated_at);
    }
    store::save_poll_cursor(database_, repository_.id, cursor_);
    if (cursor_.comments_since > github_.connection().latest_time() + tolerated_skew_seconds) rewind();
  }

  /// When it really began is lost, so it goes back by a day.
  void rewind() {
    const std::int64_t since = github_.connection().latest_time() - 86'400;
    spdlog::warn(
        "{}: polling had got to {}, which is in the forge's future, so this machine's clock must have been "
        "ahead; starting again from {}",
        repository_.name, timestamp(cursor_.comments_since), timestamp(since));
    store::rewind_poll_cursor(database_, repository_.id, since);
    cursor_ = store::poll_cursor(database_, repository_.id);
  }

  void branches() {
    const auto groups = store::active_jobs(database_, repository_.id, store::JobKind::merge_group);
    const RemoteBranches remote = list_branches(mirror_);
    for (const store::Job& job : groups) {
      if (!remote.merge_queue.contains(job.branch)) queue_.withdraw_merge_group(job.branch);
    }
    for (const auto& [branch, head] : remote.merge_queue) queue_.notice_merge_group(branch, head, "");

    if (remote.default_branch.empty() || remote.tip.empty()) return;
    if (cursor_.first_tip.empty()) {
      cursor_.first_tip = remote.tip;
      store::save_poll_cursor(database_, repository_.id, cursor_);
      spdlog::info("{}: following {} from {}", repository_.name, printable(remote.default_branch),
                   short_commit(remote.tip));
    }
    const store::Job job = queue_.job_for(store::JobKind::commit, remote.default_branch, remote.tip);
    const bool is_known = store::latest_batch(database_, job).empty()
                              ? remote.tip == cursor_.first_tip
                              : remote.tip == repository_.tip &&
                                    !store::latest_batch(database_, job, {.head = remote.tip}).empty();
    if (!is_known) queue_.submit_scan(remote.default_branch, remote.tip, cursor_.first_tip);
  }

 private:
  store::Database& database_;
  GitHub& github_;
  Mirror mirror_;
  Queue queue_;
  const store::Repository& repository_;
  store::PollCursor cursor_;
};

}  // namespace

void poll_forge(store::Database& database, const Settings& settings, GitHub& github) {
  for (const RepositorySettings& repository : settings.repositories) {
    Poll poll(database, settings, repository, github);
    // Commands are noted with the head that they were about, and merge groups need to know of forks.
    for (const auto step : {&Poll::commands, &Poll::pull_requests, &Poll::branches}) {
      try {
        (poll.*step)();
      } catch (const Interrupted&) {
        throw;
      } catch (const std::exception& error) {
        spdlog::warn("{}: polling failed: {}", repository.name, error.what());
      }
    }
  }
}

}  // namespace benchgate
