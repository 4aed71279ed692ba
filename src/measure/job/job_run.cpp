#include "measure/job/job_run.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/system/interrupt.hpp"
#include "core/system/secrets.hpp"
#include "core/util/glob.hpp"
#include "core/util/text.hpp"
#include "measure/explain/changed_kernels.hpp"
#include "measure/explain/code_comparison.hpp"
#include "measure/explain/explainer.hpp"
#include "measure/job/checks.hpp"
#include "measure/plan/shared_definitions.hpp"
#include "measure/runner/suite_runner.hpp"
#include "measure/workspace/workspace.hpp"
#include "verdict/judge/unused_rules.hpp"

namespace benchgate {
namespace {

/// One suite of a job, once it is built.
struct BuiltSuite {
  /// As the rules have it.
  Suite ruling;
  /// Each side's own definition, if that side is ready to run.
  Sides<const Suite*> ready;
  /// Of the builds.
  std::vector<Problem> problems;
};

class JobRun {
 public:
  JobRun(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress, RunOptions options)
      : job_(job),
        plan_(plan_job(job, options.shares_definitions)),
        options_(options),
        session_({log_folder, job.environment, job.gpu, job.timeout, job.sandbox}, progress),
        workspace_((job.workspace == WorkspaceKind::shared ? open_build_cache : open_in_place)(
            session_, job,
            {plan_.projects, !plan_.previous_has_file || !plan_.redefined.empty(), plan_.overlays,
             definition_commit(job)})) {}

  RunResult run() {
    const bool asks_code =
        std::ranges::any_of(plan_.suites, [&](const Suite& suite) { return depends_on_code(suite); });
    std::vector<BuiltSuite> built;
    std::vector<SuiteOutcome> outcomes;
    run_until_interrupted([&] {
      // Everything is built first, so that no build falls between two measurements.
      built = build_all();
      if (asks_code) compare_code(built);
      if (code_) skip_same_code(built, *code_);
      if (options_.compares_code)
        side_job_ = [&](const std::function<void()>& on_tick) { compare_code(built, on_tick); };
      for (BuiltSuite& suite : built) outcomes.push_back(measure(suite));
    });

    Report report = assemble_report(heading(), std::move(outcomes), job_.filters);
    for (Row& row : report.rows) row.definition_changed = plan_.differently_defined.contains(row.id.suite);
    if (job_.filters.empty() && !options_.part_of) note_unused_rules(report, plan_.policy);
    run_until_interrupted([&] {
      // Last, unless a survey had time for it, so that it takes none from the measurements.
      if (options_.compares_code) {
        compare_code(built);
        report.machine_code = std::move(code_).value();
      }
      list_changed_kernels(measured_, report);
      for (MeasuredSuite& suite : measured_)
        explain_changes(session_, std::move(suite), code_cache(), report);
    });
    if (!options_.always_paired && !options_.part_of) run_until_interrupted([&] { check(built, report); });
    report.interrupted = interrupt_signal() != 0;
    return {{std::move(report), plan_.redefined}, plan_, empty_reason(), session_.elapsed()};
  }

  std::vector<SuiteListing> list() {
    std::vector<SuiteListing> listings;
    for (const BuiltSuite& suite : build_all()) {
      SuiteListing& listing = listings.emplace_back(SuiteListing{.method = {suite.ruling.name}});
      if (suite.ready.current == nullptr) {
        listing.problem = suite.problems.at(0);
        continue;
      }
      const auto locks = session_.lock_for_measuring();
      session_.report_progress("Listing " + suite.ruling.name);
      const auto runner = runner_for(suite, Side::current);
      listing.method = set_up_drivers(session_, {nullptr, runner.get()}, suite.ruling);
      listing.command = runner->command();
      listing.can_narrow = runner->can_narrow();
      listing.benchmarks = runner->list();
      if (const auto& failure = runner->listing_failure())
        listing.problem = {suite.ruling.name, Side::current, Step::run, failure->message, failure->log};
      if (listing.benchmarks)
        std::erase_if(*listing.benchmarks,
                      [&](const std::string& name) { return !name_selected(job_.filters, name); });
    }
    return listings;
  }

 private:
  /// A suite that is asked for by name is always measured.
  bool depends_on_code(const Suite& suite) const {
    return suite.when == When::gpu_code_changed && job_.suites.empty() && !options_.always_paired;
  }

  /// After the measurements, which nothing that a check does can then reach.
  void check(const std::vector<BuiltSuite>& built, Report& report) {
    measured_.clear();
    std::vector<Suite> suites;
    for (const BuiltSuite& suite : built) {
      if (!suite.ruling.check.empty() && suite.ready.current != nullptr) suites.push_back(suite.ruling);
    }
    const auto build_previous = [&](const Suite& ruling) {
      // A check that the change adds would fail there for want of its files.
      const Suite* own = definition(Side::previous, ruling);
      if (job_.policy_commit.empty() && own != nullptr && own->check.empty()) return false;
      BuiltSuite suite{ruling};
      build_side(Side::previous, suite);
      return suite.ready.previous != nullptr;
    };
    run_checks(job_, *workspace_, suites, build_previous, report);
  }

  /// A job that may not add to the lasting downloads may not add to this either.
  machine_code::CacheSettings code_cache() const {
    return {fs::path(job_.cache_folder) / machine_code::cache_name,
            !session_.is_sandboxed() || job_.keeps_downloads};
  }

  void compare_code(const std::vector<BuiltSuite>& built, const std::function<void()>& on_tick = {}) {
    if (code_) return;
    const Sides<fs::path> folders{workspace_->source_folder(Side::previous),
                                  workspace_->source_folder(Side::current)};
    code_ = compare_machine_code(session_, folders, machine_code::Scope::checkout, binaries_of(built),
                                 code_cache(), on_tick);
  }

  /// Code that could not be compared counts as changed, and so does another command.
  void skip_same_code(std::vector<BuiltSuite>& built, const std::vector<CodeDiff>& code) {
    std::set<std::string> same;
    for (const CodeDiff& diff : code) {
      if (diff.status() == CodeStatus::identical) same.insert(diff.suites.begin(), diff.suites.end());
    }
    std::vector<std::string> skipped;
    std::erase_if(built, [&](const BuiltSuite& suite) {
      const auto& [previous, current] = suite.ready;
      if (!depends_on_code(suite.ruling) || !same.contains(suite.ruling.name) ||
          previous->run != current->run)
        return false;
      skipped.push_back(suite.ruling.name);
      return true;
    });
    if (skipped.empty()) return;
    plan_.all_suites -= skipped.size();
    plan_.nothing_to_run = built.empty();
    plan_.notes.push_back(
        fmt::format("Not measured, because the GPU code is the same on both sides: {}. A change on the host "
                    "is not covered there.",
                    abbreviate(fmt::to_string(fmt::join(skipped, ", ")), 1000)));
  }

  Report heading() const {
    Report report{
        .testbed = {job_.testbed}, .revision = job_.revision, .notes = plan_.notes, .shard = plan_.shard};
    report.arguments = {job_.arguments()};
    report.notes.insert(report.notes.end(), job_.notes.begin(), job_.notes.end());
    for (const Side side : both_sides)
      report.revision[side].setting = mask_secrets(job_.revision[side].setting);
    return report;
  }

  const History& history_for(const std::string& suite) const {
    static const History none;
    const auto own = job_.histories.find(suite);
    return own == job_.histories.end() || plan_.redefined.contains(suite) ? none : own->second;
  }

  const Suite* definition(Side side, const Suite& suite) const {
    return job_.revision[side].commit.empty() && side == Side::previous
               ? nullptr
               : plan_.projects[side].find_suite(suite.name);
  }

  std::vector<BuiltSuite> build_all() {
    std::vector<BuiltSuite> built(plan_.suites.size());
    std::ranges::transform(plan_.suites, built.begin(), [&](const Suite& suite) { return build(suite); });
    for (BuiltSuite& suite : built) drop_lost_programs(suite);
    if (std::ranges::all_of(built, [](const BuiltSuite& suite) { return suite.problems.empty(); })) {
      for (const Side side : both_sides) workspace_->check_search_paths(side);
      workspace_->keep_downloads();
    }
    return built;
  }

  void drop_lost_programs(BuiltSuite& suite) const {
    for (const Side side : {Side::current, Side::previous}) {
      const auto lost =
          suite.ready[side] != nullptr ? workspace_->lost_program(side, *suite.ready[side]) : std::nullopt;
      if (!lost) continue;
      suite.problems.push_back(*lost);
      suite.ready.previous = nullptr;
      suite.ready[side] = nullptr;
    }
  }

  BuiltSuite build(const Suite& ruling) {
    BuiltSuite suite{ruling};
    if (options_.always_paired) suite.ruling.mode = Mode::paired;
    build_side(Side::current, suite);
    if (!suite.problems.empty()) return suite;
    const bool recorded = suite.ruling.mode == Mode::single && !depends_on_code(ruling) &&
                          suite.ready.current != nullptr &&
                          history_has_previous(history_for(ruling.name), ruling.name, job_.revision.previous);
    if (options_.against_itself) {
      suite.ready.previous = suite.ready.current;
    } else if (!recorded) {
      build_side(Side::previous, suite);
    }
    return suite;
  }

  void build_side(Side side, BuiltSuite& suite) {
    const Suite* own = definition(side, suite.ruling);
    if (own == nullptr) return;
    Suite limited = *own;
    limited.build_timeout = suite.ruling.build_timeout;
    limited.pass_env = suite.ruling.pass_env;
    if (const auto problem = workspace_->build(side, limited)) return suite.problems.push_back(*problem);
    suite.ready[side] = own;
  }

  std::unique_ptr<SideRunner> runner_for(const BuiltSuite& suite, Side side) const {
    if (suite.ready[side] == nullptr) return nullptr;
    Suite own = *suite.ready[side];
    const Side built = options_.against_itself ? Side::current : side;
    own.run = workspace_->command_for(built, own.run);
    own.run_timeout = suite.ruling.run_timeout;
    own.pass_env = suite.ruling.pass_env;
    own.reading.metrics = suite.ruling.reading.metrics;
    own.reading.keeps_recorded_units = suite.ruling.mode == Mode::single;
    return std::make_unique<SideRunner>(session_, own, side, workspace_->source_folder(built),
                                        workspace_->addition_to_commands(built));
  }

  std::optional<SuiteOutcome> measure_with(const BuiltSuite& suite, const History& history) {
    MeasuredSuite measured{suite.ruling,
                           {runner_for(suite, Side::previous), runner_for(suite, Side::current)}};
    if (!measured.runners.previous && !measured.runners.current) return SuiteOutcome{};
    const RoundPlan rounds{suite.ruling, plan_.policy, job_.filters,
                           1 / double(options_.part_of.value_or(plan_.all_suites)), !options_.against_itself};
    if (!options_.against_itself) measured.expect_tracing(session_);
    if (measured.survey) measured.survey->set_side_job(std::exchange(side_job_, {}));
    const Seconds started = session_.elapsed();
    auto outcome = measure_suite(session_, measured.both(), rounds, measured.survey.get(), history,
                                 job_.revision.previous);
    measured.stop(session_.elapsed() - started);
    if (outcome && options_.compares_code) measured_.push_back(std::move(measured));
    return outcome;
  }

  SuiteOutcome measure(BuiltSuite& suite) {
    const std::string& name = suite.ruling.name;
    if (options_.part_of && !suite.problems.empty()) return {.problems = suite.problems};
    std::optional<SuiteOutcome> outcome = measure_with(suite, history_for(name));
    if (!outcome) {
      build_side(Side::previous, suite);
      outcome = measure_with(suite, {}).value();
      outcome->notes.insert(outcome->notes.begin(),
                            fmt::format("The {} has changed, so the history of {} was not used.",
                                        history_for(name).differs_in_sampling(
                                            name, outcome->method.value_or(SuiteMethod{}).sampling)
                                            ? "sampling"
                                            : "testbed",
                                        name));
    }
    outcome->problems.insert(outcome->problems.begin(), suite.problems.begin(), suite.problems.end());
    if (plan_.is_first_file && options_.excuses_previous) {
      excuse_previous_side(*outcome, fmt::format("the previous commit has no {}, and with this one",
                                                 job_.config ? job_.config->name : project_file));
    } else if (definition(Side::current, suite.ruling) == nullptr && options_.excuses_previous) {
      excuse_previous_side(*outcome, "it has been removed, and on the previous side");
    }
    return std::move(*outcome);
  }

  /// For a previous side that was never meant to work with the file that it borrows, or that nothing
  /// replaces.
  static void excuse_previous_side(SuiteOutcome& outcome, const std::string& cause) {
    std::erase_if(outcome.problems, [&](const Problem& problem) {
      if (problem.side != Side::previous) return false;
      outcome.notes.push_back(
          fmt::format("There is no baseline for {}: {}, {}.", problem.suite, cause, problem.message));
      return true;
    });
    for (Row& row : outcome.rows) {
      if (row.lacks_working_baseline()) row.status.previous.reset();
    }
  }

  static std::vector<SuiteBinaries> binaries_of(const std::vector<BuiltSuite>& built) {
    std::vector<SuiteBinaries> binaries;
    for (const BuiltSuite& suite : built) {
      const auto& [previous, current] = suite.ready;
      if (previous == nullptr || current == nullptr) continue;
      // Both sides get both lists, or else adding a pattern would seem to add kernels.
      std::vector<std::string> patterns = previous->binaries;
      patterns.insert(patterns.end(), current->binaries.begin(), current->binaries.end());
      binaries.push_back({current->name, {{previous->run, patterns}, {current->run, patterns}}});
    }
    return binaries;
  }

  EmptyReason empty_reason() const {
    if (plan_.nothing_to_run) return EmptyReason::nothing_to_run;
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
  std::vector<MeasuredSuite> measured_;
  std::optional<std::vector<CodeDiff>> code_;
  /// For the first survey.
  GpuSurvey::SideJob side_job_;
};

}  // namespace

Report RunResult::concluded() && {
  Report& report = measured.report;
  report.interrupted = interrupt_signal() != 0;
  conclude(report, plan.policy, empty_reason);
  return std::move(report);
}

RunResult run_once(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress,
                   const RunOptions& options) {
  return JobRun(job, log_folder, progress, options).run();
}

std::vector<SuiteListing> list_once(const JobSpec& job, const fs::path& log_folder,
                                    const ProgressSink& progress) {
  return JobRun(job, log_folder, progress, {}).list();
}

}  // namespace benchgate
