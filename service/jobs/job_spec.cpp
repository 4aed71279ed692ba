#include "jobs/job_spec.hpp"

#include <algorithm>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "jobs/submodules.hpp"
#include "measure/plan/plan.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/history.hpp"

namespace benchgate {
namespace {

std::map<std::string, History> histories_for_single_passes(store::Database& database, const Mirror& mirror,
                                                           const store::Job& job, const JobSpec& spec) {
  const std::string& previous = spec.revision.previous.commit;
  std::optional<Project> project;
  try {
    project = project_at(mirror.git(), spec.policy_commit.empty() ? job.head : spec.policy_commit);
  } catch (const InputError&) {
    // The job meets the same error, and reports it.
    return {};
  }
  if (!project || previous.empty() || std::ranges::count(project->suites, Mode::single, &Suite::mode) == 0)
    return {};
  // The previous commit may be on a side branch, whose way back to the mainline is not stored yet.
  store::add_commits(database, job.repository_id,
                     mirror.git().first_parent_line(previous, judged_history_length));
  std::map<std::string, History> histories;
  for (const Suite& suite : project->suites) {
    if (suite.mode != Mode::single) continue;
    histories[suite.name] =
        store::load_history(database, {job.repository_id, spec.testbed}, previous, judged_history_length,
                            [&](const BenchmarkId& id) { return id.suite == suite.name; });
  }
  return histories;
}

SandboxSpec sandbox_for(const Settings& settings, const TestbedSettings& testbed, const store::Job& job) {
  return {job.from_fork ? SandboxMode::required : settings.sandbox,
          testbed.mounts,
          settings.secret_paths,
          !job.from_fork || settings.fork_network,
          testbed.vendor,
          !job.from_fork};
}

}  // namespace

JobSpec prepare_job(const JobContext& context, const Settings& settings, const Slot& slot,
                    const store::Job& job) {
  const Mirror& mirror = context.mirror;
  JobSpec spec{.repository = mirror.git().folder(),
               .revision = {.current = {job.head, job.branch}},
               .cache_folder = settings.data_folder / "cache" / lower_case(job.repository),
               .trust = {merged_trust, merged_trust},
               .slot = slot.name,
               .sandbox = sandbox_for(settings, *slot.testbed, job),
               .testbed = job.testbed,
               .gpu = slot.gpu,
               .environment = slot.testbed->environment,
               .timeout = settings.job_timeout,
               .suites = job.suites,
               .filters = job.filters};
  type_of(job).prepare(context, job, spec);
  mirror.fetch_tags();
  for (const Side side : both_sides) mirror.fetch_large_files(spec.revision[side].commit);
  Submodules submodules(settings, *settings.find_repository(job.repository), mirror);
  const bool previous_is_trusted = !job.from_fork || job.kind != store::JobKind::merge_group;
  if (!previous_is_trusted) submodules.fetch(spec.policy_commit, true);
  submodules.fetch(spec.revision.previous.commit, previous_is_trusted);
  submodules.fetch(job.head, !job.from_fork);
  spec.submodules = submodules.sources();
  spec.may_fall_back = job.kind != store::JobKind::bisect;
  if (!spec.always_paired) spec.histories = histories_for_single_passes(context.database, mirror, job, spec);
  return spec;
}

}  // namespace benchgate
