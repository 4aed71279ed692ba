#include "jobs/job_types.hpp"

#include <ctime>

#include <spdlog/spdlog.h>

#include "core/util/text.hpp"
#include "jobs/bisect_steps.hpp"
#include "jobs/merge_queue.hpp"
#include "jobs/regressions.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/history.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/repositories.hpp"
#include "reporting/store/results.hpp"
#include "verdict/judge/bisect_search.hpp"

namespace benchgate {
namespace {

/// A pull request, or a branch where there is no forge.
class ChangeJob : public JobType {
 public:
  void prepare(const JobContext& context, const store::Job& job, JobSpec& spec) const override {
    const Mirror& mirror = context.mirror;
    mirror.fetch_branches();
    mirror.fetch_commit(job.head, job.kind == store::JobKind::pull_request ? job.pull_request : 0);
    const auto& change = job.as<store::ChangeFields>();
    spec.policy_commit = mirror.tip_of(change.base);
    // A merge group answers only for what it adds to those ahead of it in the queue.
    const bool has_predecessor = !change.built_on.empty() && mirror.git().resolve(change.built_on);
    const auto base =
        mirror.git().merge_base(has_predecessor ? change.built_on : spec.policy_commit, job.head);
    if (!base)
      throw std::runtime_error(fmt::format("this change shares no history with {}", printable(change.base)));
    spec.revision.previous = {*base, change.base};
    spec.trust.current = fmt::format("{} {} {}", name_of(job.kind), job.pull_request, job.branch);
  }
};

class MergeGroupJob : public ChangeJob {
 public:
  void prepare(const JobContext& context, const store::Job& job, JobSpec& spec) const override {
    ChangeJob::prepare(context, job, spec);
    try {
      const auto timeout =
          context.github == nullptr
              ? std::nullopt
              : context.github->merge_queue_timeout(job.repository, job.as<store::ChangeFields>().base);
      const Seconds waited(std::time(nullptr) - job.created_at);
      const auto warning =
          timeout
              ? merge_queue_warning(*timeout, waited, total_budget(context.mirror.git(), spec.policy_commit))
              : std::nullopt;
      if (!warning) return;
      spdlog::warn("job {}: {}", job.id, *warning);
      spec.notes.push_back("Warning: " + *warning + '.');
    } catch (const std::runtime_error& error) {
      // A warning is not worth holding up the queue.
      spdlog::warn("job {}: cannot check the merge queue's timeout: {}", job.id, error.what());
    }
  }
};

/// Its results enter the default branch's history.
class MainlineJob : public JobType {
 public:
  void prepare(const JobContext& context, const store::Job& job, JobSpec& spec) const override {
    const Git& git = context.mirror.git();
    context.mirror.fetch_commit(job.head);
    spec.keeps_downloads = true;
    const auto parent = git.first_parent(job.head);
    if (!parent) return;
    const std::string previous = earlier_commit(context.database, job, *parent).value_or(*parent);
    spec.revision.previous = {previous, job.branch};
    if (previous == *parent) return;
    spec.notes.push_back(
        fmt::format("This compares {} commits at once, back to the last one that was measured.",
                    git.run({"rev-list", "--first-parent", "--count", job.head, '^' + previous})));
  }

  void follow_up(store::Database& database, const store::Job& job, store::Id run,
                 const Report& report) const override {
    store::add_to_history(database, job.repository_id, run, report);
    track_regressions(database, job.repository_id, run, report,
                      job.kind == store::JobKind::scheduled ? RunOrigin::schedule : RunOrigin::commit);
  }

 private:
  /// What to compare with in place of the parent.
  virtual std::optional<std::string> earlier_commit(const store::Database& database, const store::Job& job,
                                                    const std::string& parent) const = 0;
};

class CommitJob : public MainlineJob {
 public:
  void follow_up(store::Database& database, const store::Job& job, store::Id run,
                 const Report& report) const override {
    MainlineJob::follow_up(database, job, run, report);
    const auto head = store::find_commit(database, job.repository_id, job.head);
    if (job.is_second_for_tip() || !head || head->parents.empty() ||
        head->parents.front() == report.revision.previous.commit)
      return;
    // What the tip itself changed may be hidden by the commits before it, or be theirs.
    store::Job second = job;
    second.state = store::JobState::queued;
    second.suites = patterns_for_rows(report.rows).suites;
    if (!second.suites.empty()) store::add_batch(database, second, {&job.testbed, 1});
  }

 private:
  /// The tip goes first when there is a backlog, so it must answer for every commit not yet measured.
  std::optional<std::string> earlier_commit(const store::Database& database, const store::Job& job,
                                            const std::string& parent) const override {
    const bool is_tip = job.head == store::find_repository(database, job.repository).value().tip;
    return is_tip && !job.is_second_for_tip()
               ? store::last_measured(database, {job.repository_id, job.testbed}, parent)
               : std::nullopt;
  }
};

class ScheduledJob : public MainlineJob {
  std::optional<std::string> earlier_commit(const store::Database& /*database*/, const store::Job& job,
                                            const std::string& /*parent*/) const override {
    const std::string& since = job.as<store::ScheduledFields>().since;
    return since.empty() ? std::nullopt : std::optional(since);
  }
};

class BisectStepJob : public JobType {
 public:
  void prepare(const JobContext& context, const store::Job& job, JobSpec& spec) const override {
    const auto& [previous, record] = job.as<store::BisectFields>();
    // One set of rules, and of shared definitions, for every step.
    const auto regression =
        record ? store::find_regression(context.database, job.repository_id, *record) : std::nullopt;
    spec.policy_commit = spec.definition_commit = regression ? regression->first_range.current : job.head;
    context.mirror.fetch_commit(spec.policy_commit);
    spec.revision.previous = {previous, job.branch};
    spec.always_paired = true;
  }

  void follow_up(store::Database& database, const store::Job& job, store::Id run,
                 const Report& report) const override {
    take_bisect_step(database, job, run, report);
  }
};

}  // namespace

const JobType& type_of(const store::Job& job) {
  static const ChangeJob change;
  static const MergeGroupJob merge_group;
  static const CommitJob commit;
  static const ScheduledJob scheduled;
  static const BisectStepJob bisect_step;
  switch (job.kind) {
    case store::JobKind::merge_group:
      return merge_group;
    case store::JobKind::commit:
      return commit;
    case store::JobKind::scheduled:
      return scheduled;
    case store::JobKind::bisect:
      return bisect_step;
    default:
      return change;
  }
}

}  // namespace benchgate
