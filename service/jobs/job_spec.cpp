#include "jobs/job_spec.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "measure/plan.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "store/commits.hpp"
#include "store/history.hpp"
#include "store/repositories.hpp"

namespace benchgate {
namespace {

void compare_with_merge_base(const Mirror& mirror, const store::Job& job, JobSpec& spec) {
  mirror.fetch_branches();
  if (!mirror.git().resolve(job.head) && job.kind == store::JobKind::pull_request)
    mirror.fetch_pull_request(job.pull_request);
  if (!mirror.git().resolve(job.head)) {
    throw std::runtime_error(
        fmt::format("the commit {} is no longer in the repository", short_commit(job.head)));
  }
  spec.policy_commit = mirror.tip_of(job.base);
  const auto base = mirror.git().merge_base(spec.policy_commit, job.head);
  if (!base)
    throw std::runtime_error(fmt::format("this change shares no history with {}", printable(job.base)));
  spec.revision.previous = {*base, job.base};
}

/// The tip goes first when there is a backlog, so it must answer for every commit not yet measured.
void compare_with_ancestor(const store::Database& database, const Mirror& mirror, const store::Job& job,
                           PreparedJob& prepared) {
  const Commit commit = mirror.git().first_parent_line(job.head, 1).front();
  if (commit.parents.empty()) return;
  const std::string& parent = commit.parents.front();
  const store::Repository repository = store::find_repository(database, job.repository).value();
  const auto measured = job.head == repository.tip
                            ? store::last_measured(database, {repository.id, prepared.spec.testbed}, parent)
                            : std::nullopt;
  prepared.spec.revision.previous = {measured.value_or(parent), job.branch};
  if (measured && *measured != parent) {
    prepared.notes.push_back(
        fmt::format("This compares {} commits at once, back to the last one that was measured.",
                    mirror.git().run({"rev-list", "--first-parent", "--count", job.head, '^' + *measured})));
  }
}

History history_for_single_passes(store::Database& database, const Mirror& mirror, const store::Job& job,
                                  const JobSpec& spec) {
  const std::string& previous = spec.revision.previous.commit;
  std::optional<Project> project;
  try {
    project = project_at(mirror.git(), spec.policy_commit.empty() ? job.head : spec.policy_commit);
  } catch (const InputError&) {
    // The job meets the same error, and reports it.
    return {};
  }
  const auto is_single = [&](const BenchmarkId& id) {
    const Suite* suite = project->find_suite(id.suite);
    return suite != nullptr && suite->mode == Mode::single;
  };
  if (!project || previous.empty() || std::ranges::count(project->suites, Mode::single, &Suite::mode) == 0)
    return {};
  // The previous commit may be on a side branch, whose way back to the mainline is not stored yet.
  store::add_commits(database, job.repository_id,
                     mirror.git().first_parent_line(previous, judged_history_length));
  return store::load_history(database, {job.repository_id, spec.testbed}, previous, judged_history_length,
                             is_single);
}

}  // namespace

PreparedJob prepare_job(store::Database& database, const Settings& settings, const Mirror& mirror,
                        const store::Job& job) {
  PreparedJob prepared{{.repository = mirror.git().folder(),
                        .revision = {.current = {job.head, job.branch}},
                        .cache_folder = settings.data_folder / "cache" / lower_case(job.repository),
                        .trust = {"repository", "repository"},
                        .slot = "only",
                        .testbed = settings.testbed.name,
                        .gpu = settings.testbed.gpu,
                        .environment = settings.testbed.environment,
                        .timeout = settings.job_timeout}};
  if (job.kind == store::JobKind::commit) {
    compare_with_ancestor(database, mirror, job, prepared);
  } else {
    compare_with_merge_base(mirror, job, prepared.spec);
  }
  prepared.spec.history = history_for_single_passes(database, mirror, job, prepared.spec);
  return prepared;
}

}  // namespace benchgate
