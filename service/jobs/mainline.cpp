#include "jobs/mainline.hpp"

#include <algorithm>
#include <ranges>

#include "store/commits.hpp"

namespace benchgate {
namespace {

constexpr std::size_t longest_backlog = 1000;

/// How many of the line's commits, from its tip, are not already behind `known`.
std::size_t count_new(const Git& git, const std::vector<Commit>& line, const std::string& known) {
  if (known.empty() || !git.resolve(known)) return 1;
  const std::size_t count =
      std::stoul(git.run({"rev-list", "--first-parent", "--count", line.front().id, '^' + known}));
  return std::clamp<std::size_t>(count, 1, line.size());
}

}  // namespace

void scan_mainline(store::Database& database, const Mirror& mirror, const store::Job& scan) {
  mirror.fetch_branches();
  const auto latest = store::latest_job_like(
      database, {.repository_id = scan.repository_id, .kind = store::JobKind::commit, .branch = scan.branch});
  // Imported results may belong anywhere in the branch's past.
  const std::size_t length =
      store::has_unplaced_commits(database, scan.repository_id) ? INT32_MAX : longest_backlog + 1;
  const auto line = mirror.git().first_parent_line(mirror.tip_of(scan.branch), length);
  const std::size_t fresh =
      std::min(longest_backlog, count_new(mirror.git(), line, latest ? latest->head : scan.base));
  database.write([&] {
    store::set_mainline(database, scan.repository_id, scan.branch, line);
    for (const Commit& commit : std::span(line).first(fresh) | std::views::reverse) {
      const store::Job job{.repository_id = scan.repository_id,
                           .kind = store::JobKind::commit,
                           .branch = scan.branch,
                           .head = commit.id};
      if (!store::has_newer_job_for_head(database, job)) store::add_job(database, job);
    }
    store::end_job(database, scan.id, store::JobState::done);
  });
}

}  // namespace benchgate
