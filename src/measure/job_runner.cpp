#include "measure/job_runner.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "judge/conclusion.hpp"
#include "measure/code_comparison.hpp"
#include "measure/plan.hpp"
#include "measure/rounds.hpp"
#include "workspace/workspace.hpp"

namespace benchgate {
namespace {

struct RunOptions {
  bool against_itself = false;
  bool always_paired = false;
  bool compares_code = true;
};

class JobRun {
 public:
  JobRun(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress, RunOptions options)
      : job_(job),
        plan_(plan_job(job)),
        options_(options),
        session_({log_folder, job.environment, job.gpu, job.timeout, job.sandbox}, progress),
        workspace_((job.workspace == WorkspaceKind::shared ? open_build_cache : open_in_place)(
            session_, job, {plan_.projects, !plan_.previous_has_file})),
        report_{.testbed = {job.testbed}, .revision = job.revision, .notes = plan_.notes} {
    report_.notes.insert(report_.notes.end(), job.notes.begin(), job.notes.end());
    if (session_.missing_sandbox())
      report_.notes.push_back("This ran without a sandbox: " + *session_.missing_sandbox() + '.');
  }

  Report run() {
    // Everything is built first, so that no build falls between two measurements.
    std::vector<Sides<const Suite*>> built(plan_.suites.size());
    std::ranges::transform(plan_.suites, built.begin(), [&](const Suite& suite) { return build(suite); });
    if (report_.problems.empty()) workspace_->keep_downloads();
    for (std::size_t i = 0; i < built.size(); ++i) measure(plan_.suites[i], built[i], job_.history);
    if (!plan_.nothing_to_run) check_filters_matched(report_, job_.filters);
    // Last, so that it takes no time from the measurements.
    const Sides<fs::path> folders{workspace_->source_folder(Side::previous),
                                  workspace_->source_folder(Side::current)};
    if (options_.compares_code)
      report_.machine_code =
          compare_machine_code(session_, folders, machine_code::Scope::checkout, binaries_);
    conclude(report_, plan_.policy, empty_reason());
    return std::move(report_);
  }

 private:
  const Suite* definition(Side side, const Suite& suite) const {
    return job_.revision[side].commit.empty() && side == Side::previous
               ? nullptr
               : plan_.projects[side].find_suite(suite.name);
  }

  /// The definitions of the sides that are ready to run.
  Sides<const Suite*> build(const Suite& suite) {
    Sides<const Suite*> ready{definition(Side::previous, suite), definition(Side::current, suite)};
    if (ready.current != nullptr && !build_side(Side::current, *ready.current, suite)) return {};
    if (options_.against_itself) return {ready.current, ready.current};
    const bool recorded = suite.mode == Mode::single && ready.current != nullptr &&
                          history_has_previous(job_.history, suite.name, job_.revision.previous);
    if (recorded || (ready.previous != nullptr && !build_side(Side::previous, *ready.previous, suite))) {
      ready.previous = nullptr;
    }
    return ready;
  }

  bool build_side(Side side, Suite own, const Suite& ruling) {
    own.build_timeout = ruling.build_timeout;
    const auto problem = workspace_->build(side, own);
    if (problem) report_.problems.push_back(*problem);
    return !problem;
  }

  void measure(const Suite& suite, Sides<const Suite*> definitions, const History& history) {
    if (definitions.previous == nullptr && definitions.current == nullptr) return;
    Sides<std::optional<Program>> programs;
    Sides<Program*> runnable;
    for (const Side side : both_sides) {
      if (definitions[side] == nullptr) continue;
      Suite own = *definitions[side];
      const Side built = options_.against_itself ? Side::current : side;
      own.run = workspace_->with_cache_folder(built, own.run);
      own.run_timeout = suite.run_timeout;
      own.reading.metrics = suite.reading.metrics;
      runnable[side] = &programs[side].emplace(session_, own, side, workspace_->source_folder(built));
    }
    RoundPlan rounds{suite, plan_.policy, job_.filters, 1 / double(plan_.suites.size()),
                     !options_.against_itself};
    if (options_.always_paired) rounds.suite.mode = Mode::paired;
    if (measure_suite(session_, runnable, rounds, history, report_)) return note_binaries(definitions);
    report_.notes.push_back(
        fmt::format("The testbed has changed, so the history of {} was not used.", suite.name));
    const Suite* previous = definition(Side::previous, suite);
    if (previous != nullptr && build_side(Side::previous, *previous, suite)) definitions.previous = previous;
    measure(suite, definitions, {});
  }

  void note_binaries(Sides<const Suite*> definitions) {
    const auto& [previous, current] = definitions;
    if (previous == nullptr || current == nullptr) return;
    // Both sides get both lists, or else adding a pattern would seem to add kernels.
    std::vector<std::string> patterns = previous->binaries;
    patterns.insert(patterns.end(), current->binaries.begin(), current->binaries.end());
    binaries_.push_back({current->name, {{previous->run, patterns}, {current->run, patterns}}});
  }

  EmptyReason empty_reason() {
    if (plan_.nothing_to_run) return EmptyReason::nothing_to_run;
    if (!plan_.previous_has_file) {
      // The previous commit was never meant to work with this file.
      std::erase_if(report_.problems, [&](const Problem& problem) {
        if (problem.side != Side::previous) return false;
        report_.notes.push_back(
            fmt::format("There is no baseline for {}: the previous commit has no {}, and with "
                        "this one, {}.",
                        problem.suite, project_file, problem.message));
        return true;
      });
    }
    const auto has_baseline = [&](const Suite& suite) {
      return definition(Side::previous, suite) != nullptr;
    };
    return plan_.previous_has_file && std::ranges::any_of(plan_.suites, has_baseline)
               ? EmptyReason::none
               : EmptyReason::no_baseline;
  }

  const JobSpec& job_;
  JobPlan plan_;
  RunOptions options_;
  Session session_;
  std::unique_ptr<Workspace> workspace_;
  Report report_;
  std::vector<SuiteBinaries> binaries_;
};

}  // namespace

Report run_job(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress) {
  return JobRun(job, log_folder, progress, {}).run();
}

Report run_paired_job(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress,
                      bool compare_code) {
  return JobRun(job, log_folder, progress, {.always_paired = true, .compares_code = compare_code}).run();
}

Report run_self_comparison(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress) {
  JobSpec alone = job;
  alone.revision.previous = {};
  return JobRun(alone, log_folder, progress,
                {.against_itself = true, .always_paired = true, .compares_code = false})
      .run();
}

}  // namespace benchgate
