#include "measure/runner/suite_runner.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>
#include <unistd.h>

#include "core/system/interrupt.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "measure/runner/round_runner.hpp"
#include "verdict/rounds/scheduler.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

std::vector<std::string> variable_names(const Session& session) {
  std::vector<std::string> names;
  for (const auto& [name, value] : session.environment()) names.push_back(name);
  // The sandbox passes on only the toolchain's.
  if (session.is_sandboxed()) return names;
  for (const auto& [name, value] : process_variables()) names.push_back(name);
  return names;
}

Selection filtered_selection(Sides<SideRunner*> runners, const RoundPlan& plan) {
  if (plan.filters.empty()) return std::nullopt;
  std::set<std::string> wanted;
  for (const Side side : both_sides) {
    if (runners[side] == nullptr) continue;
    if (runners[side]->finds_rows_by_running()) return std::nullopt;
    const auto listed = runners[side]->list();
    if (!listed) return std::nullopt;
    std::ranges::copy_if(*listed, std::inserter(wanted, wanted.end()),
                         [&](const std::string& name) { return plan.wants(name, side); });
  }
  return wanted;
}

Setup setup_of(Sides<SideRunner*> runners, const RoundPlan& plan) {
  const bool can_narrow = std::ranges::all_of(
      both_sides, [&](Side side) { return runners[side] == nullptr || runners[side]->can_narrow(); });
  return {.has_program = {runners.previous != nullptr, runners.current != nullptr},
          .can_narrow = can_narrow,
          .filtered = can_narrow ? filtered_selection(runners, plan) : std::nullopt,
          .seed = std::random_device{}(),
          .short_length = runners.current != nullptr ? runners.current->short_length() : std::nullopt};
}

/// The sides start and compile at the same time, and the processes of the first rounds start meanwhile.
void warm_up(Sides<SideRunner*> runners, const RoundPlan& plan, const Selection& selection,
             bool survey_follows) {
  std::vector<SideRunner*> present{runners.previous, runners.current};
  std::erase(present, nullptr);
  const bool is_paired = present.size() == 2 && plan.suite.mode == Mode::paired;
  ParentGroup& group = present.front()->parent_group();
  group.limit_batch(is_paired ? std::size_t(plan.suite.max_rounds) : 1);
  // Someone who filters is waiting, and each further process slows the others' start.
  if (!plan.filters.empty() && survey_follows) group.limit_batch(stats::first_touched_look + 1);
  for (SideRunner* runner : present) {
    // With a rename, a filter may select a benchmark by a name that its program does not know.
    if (runner->finds_rows_by_running() && plan.policy.renames.empty()) runner->pass_on_filters(plan.filters);
    runner->plan_first_parent();
  }
  group.start_planned();
  for (SideRunner* runner : present) runner->wait_for_parents();
  for (SideRunner* runner : present) runner->begin_warm_up(selection);
  for (SideRunner* runner : present) {
    runner->plan_parents();
    if (is_paired) runner->plan_spare_process();
  }
  group.start_planned();
  for (SideRunner* runner : present) runner->finish_warm_up(selection);
  if (present.size() == 2) runners.previous->compare_outputs(*runners.current, selection);
  for (SideRunner* runner : present) runner->wait_for_parents();
}

Libraries libraries_of(const SideRunner* runner, const std::string& suite) {
  return runner == nullptr || runner->libraries().empty() ? Libraries{}
                                                          : Libraries{{suite, runner->libraries()}};
}

template <typename T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
  std::ranges::move(from, std::back_inserter(to));
}

}  // namespace

SuiteMethod set_up_drivers(const Session& session, Sides<SideRunner*> runners, const Suite& suite) {
  if (runners.previous != nullptr && runners.current != nullptr)
    runners.previous->share_group_of(*runners.current);
  Sides<Candidate> candidates;
  for (const Side side : both_sides) {
    if (runners[side] != nullptr) candidates[side] = runners[side]->candidate();
  }
  const DriverChoice choice =
      choose_drivers(candidates, suite.wanted_sampling(),
                     {.variables = variable_names(session), .metrics = suite.reading.metrics},
                     [&](Side side, const Launch& launch) { return runners[side]->ask(launch); });
  for (const Side side : both_sides) {
    if (runners[side] != nullptr) runners[side]->use(*choice.drivers[side], choice.flags);
  }
  return choice.method(suite.name);
}

std::optional<SuiteOutcome> measure_suite(Session& session, Sides<SideRunner*> runners, const RoundPlan& plan,
                                          GpuSurvey* survey, const History& history,
                                          const Revision& previous) {
  const auto locks = session.lock_for_measuring();
  const std::string& suite = plan.suite.name;
  const std::string stage = suite.empty() ? "Measuring" : "Measuring " + suite;
  SuiteMethod method;
  Setup setup;
  std::string forecast;
  try {
    method = set_up_drivers(session, runners, plan.suite);
    setup = setup_of(runners, plan);
    warm_up(runners, plan, setup.filtered, survey != nullptr);
    if (survey != nullptr && plan.suite.mode == Mode::paired) {
      survey->take(setup.filtered, plan.suite.budget / 2);
      setup.works = survey->works();
      if (survey->was_taken()) forecast = survey->forecast(plan.suite.budget);
    }
    setup.job_time = session.remaining();
  } catch (const CommandFailure& failure) {
    return SuiteOutcome{.problems = {{suite, std::nullopt, Step::run, failure.what(), failure.log()}}};
  }
  const bool history_stands_in =
      runners.previous == nullptr && history_has_previous(history, suite, previous);
  const bool resampled = history.differs_in_sampling(suite, method.sampling);
  if (history_stands_in && resampled) return std::nullopt;

  GpuWatch watch(session);
  Scheduler scheduler(plan, std::move(setup));
  try {
    while (const auto& request = scheduler.next_round()) {
      // A terminal shows one line of progress, so the forecast takes the place of the first round's.
      const std::string progress = forecast.empty() ? scheduler.progress() : std::exchange(forecast, {});
      scheduler.record(run_round(session, watch, runners, *request, fmt::format("{}: {}", stage, progress)));
    }
  } catch (const Interrupted&) {
    if (scheduler.next_round()) scheduler.interrupt();
  }
  Testbed testbed = scheduler.testbed();
  watch.complete(testbed);
  testbed.libraries = libraries_of(runners.current, suite);

  // An interrupt leaves the toolkit unknown, which is no change of it.
  const bool new_epoch =
      resampled || (interrupt_signal() == 0 && testbed.starts_epoch_after(history.testbed));
  if (history_stands_in && new_epoch) return std::nullopt;
  SuiteOutcome outcome =
      new_epoch ? scheduler.conclude()
                : scheduler.conclude(history, history_stands_in
                                                  ? history.results_at(history.commits.size() - 1, suite)
                                                  : ResultSet{});
  outcome.testbed = testbed;
  outcome.previous_libraries = libraries_of(runners.previous, suite);
  outcome.method = method;
  if (survey != nullptr) survey->keep_changed(outcome.rows);
  if (const auto note = watch.blind_spot()) outcome.notes.push_back(*note);
  if (const auto window = scheduler.window_length()) outcome.method->window = window->count();
  return outcome;
}

bool history_has_previous(const History& history, const std::string& suite, const Revision& previous) {
  return !history.commits.empty() && history.commits.back() == previous.commit &&
         !history.results_at(history.commits.size() - 1, suite).benchmarks.empty();
}

void run_until_interrupted(const std::function<void()>& step) {
  try {
    if (interrupt_signal() == 0) step();
  } catch (const Interrupted&) {
    // The signal stays recorded, and whoever writes the report ends the program.
    return;
  }
}

Report assemble_report(Report heading, std::vector<SuiteOutcome> suites,
                       const std::vector<std::string>& filters) {
  Report report = std::move(heading);
  for (SuiteOutcome& suite : suites) {
    move_to_end(suite.rows, report.rows);
    move_to_end(suite.problems, report.problems);
    // What holds for the machine is said once.
    std::erase_if(suite.notes,
                  [&](const std::string& note) { return std::ranges::count(report.notes, note) > 0; });
    move_to_end(suite.notes, report.notes);
    move_to_end(suite.gpu_rounds, report.gpu_rounds);
    if (suite.method) report.methods.push_back(*suite.method);
    if (report.testbed.device.empty())
      report.testbed = {report.testbed.name, suite.testbed.device, suite.testbed.driver,
                        suite.testbed.toolkit, report.testbed.libraries};
    report.testbed.libraries.merge(suite.testbed.libraries);
    report.previous_libraries.merge(suite.previous_libraries);
  }
  report.interrupted = interrupt_signal() != 0;
  if (filters.empty() || suites.empty() || report.interrupted || !report.rows.empty() ||
      !report.problems.empty())
    return report;
  const std::string filter = printable(filters.front());
  const std::string wider =
      (filter.starts_with('*') ? "" : "*") + filter + (filter.ends_with('*') ? "" : "*");
  throw InputError(fmt::format(
      R"(no benchmark matches "{}"; {})", filter,
      wider == filter ? "`benchgate list` shows the names"
                      : fmt::format(R"(a pattern must match the whole name, as in "{}")", wider)));
}

}  // namespace benchgate
