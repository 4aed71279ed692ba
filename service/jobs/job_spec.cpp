#include "jobs/job_spec.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "jobs/submodules.hpp"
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
  mirror.fetch_commit(job.head, job.kind == store::JobKind::pull_request ? job.pull_request : 0);
  spec.policy_commit = mirror.tip_of(job.base);
  // A merge group answers only for what it adds to those ahead of it in the queue.
  const bool has_predecessor = !job.previous.empty() && mirror.git().resolve(job.previous);
  const auto base = mirror.git().merge_base(has_predecessor ? job.previous : spec.policy_commit, job.head);
  if (!base)
    throw std::runtime_error(fmt::format("this change shares no history with {}", printable(job.base)));
  spec.revision.previous = {*base, job.base};
}

/// The tip goes first when there is a backlog, so it must answer for every commit not yet measured.
void compare_with_ancestor(const store::Database& database, const Mirror& mirror, const store::Job& job,
                           JobSpec& spec) {
  mirror.fetch_commit(job.head);
  const Commit commit = mirror.git().first_parent_line(job.head, 1).front();
  if (commit.parents.empty()) return;
  const std::string& parent = commit.parents.front();
  const store::Repository repository = store::find_repository(database, job.repository).value();
  const auto measured = job.head == repository.tip
                            ? store::last_measured(database, {repository.id, spec.testbed}, parent)
                            : std::nullopt;
  spec.revision.previous = {measured.value_or(parent), job.branch};
  if (measured && *measured != parent) {
    spec.notes.push_back(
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

/// The target branch's commits share their builds. No change shares one with another.
std::string trust_of(const store::Job& job) {
  if (job.kind == store::JobKind::commit) return "merged";
  return fmt::format("{} {} {}", name_of(job.kind), job.pull_request, job.branch);
}

SandboxSpec sandbox_for(const Settings& settings, const TestbedSettings& testbed, const store::Job& job) {
  return {job.from_fork ? SandboxMode::required : settings.sandbox, testbed.mounts, settings.secret_paths,
          !job.from_fork || settings.fork_network, testbed.vendor};
}

}  // namespace

JobSpec prepare_job(store::Database& database, const Settings& settings, const Slot& slot,
                    const Mirror& mirror, const store::Job& job) {
  JobSpec spec{.repository = mirror.git().folder(),
               .revision = {.current = {job.head, job.branch}},
               .cache_folder = settings.data_folder / "cache" / lower_case(job.repository),
               .trust = {trust_of({.kind = store::JobKind::commit}), trust_of(job)},
               .keeps_downloads = job.kind == store::JobKind::commit,
               .slot = slot.name,
               .sandbox = sandbox_for(settings, *slot.testbed, job),
               .testbed = job.testbed,
               .gpu = slot.gpu,
               .environment = slot.testbed->environment,
               .timeout = settings.job_timeout,
               .suites = job.suites,
               .filters = job.filters};
  if (job.kind == store::JobKind::commit) {
    compare_with_ancestor(database, mirror, job, spec);
  } else {
    compare_with_merge_base(mirror, job, spec);
  }
  mirror.fetch_tags();
  for (const Side side : both_sides) mirror.fetch_large_files(spec.revision[side].commit);
  Submodules submodules(settings, *settings.find_repository(job.repository), mirror);
  const bool previous_is_trusted = !job.from_fork || job.kind != store::JobKind::merge_group;
  if (!previous_is_trusted) submodules.fetch(spec.policy_commit, true);
  submodules.fetch(spec.revision.previous.commit, previous_is_trusted);
  submodules.fetch(job.head, !job.from_fork);
  spec.submodules = submodules.sources();
  spec.history = history_for_single_passes(database, mirror, job, spec);
  return spec;
}

}  // namespace benchgate
