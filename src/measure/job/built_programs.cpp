#include "measure/job/built_programs.hpp"

#include "core/system/interrupt.hpp"
#include "core/system/secrets.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "measure/explain/changed_kernels.hpp"
#include "measure/explain/code_comparison.hpp"
#include "measure/explain/explainer.hpp"
#include "measure/job/failure_hints.hpp"
#include "measure/runner/suite_runner.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/unused_rules.hpp"

namespace benchgate {

Report compare_programs(const Sides<std::string>& commands, const JobSpec& job, RoundPlan plan,
                        const ProgressSink& progress) {
  plan.filters = job.filters;
  plan.suite.budget = job.budget.value_or(plan.suite.budget);
  plan.suite.max_rounds = job.max_rounds.value_or(plan.suite.max_rounds);
  Session session({.gpu = job.gpu, .timeout = job.timeout + 2 * plan.suite.budget}, progress);
  Report heading{.testbed = {job.testbed}};
  MeasuredSuite measured{plan.suite};
  for (const Side side : both_sides) {
    Suite suite = plan.suite;
    suite.run = trim(commands[side]);
    if (suite.run.empty()) throw InputError("the " + std::string(name_of(side)) + " command is empty");
    heading.revision[side].label = mask_secrets(suite.run);
    measured.runners[side] = std::make_unique<SideRunner>(session, suite, side, fs::path());
  }
  if (plan.retire) measured.expect_tracing(session);
  const machine_code::CacheSettings cache = machine_code::users_cache();
  std::optional<std::vector<CodeDiff>> code;
  const auto compare_code = [&](const std::function<void()>& on_tick) {
    const SuiteBinaries binaries{.searches = {{commands.previous}, {commands.current}}};
    if (!code)
      code = compare_machine_code(session, {}, machine_code::Scope::anywhere, {binaries}, cache, on_tick);
  };
  if (measured.survey) measured.survey->set_side_job(compare_code);
  std::vector<SuiteOutcome> outcomes;
  run_until_interrupted([&] {
    outcomes.push_back(measure_suite(session, measured.both(), plan, measured.survey.get()).value());
  });
  Report report = assemble_report(heading, std::move(outcomes), job.filters);
  if (job.filters.empty()) note_unused_rules(report, plan.policy);
  std::ranges::move(failure_hints(report.problems, {}, {}), std::back_inserter(report.notes));
  measured.stop(session.elapsed());
  run_until_interrupted([&] {
    if (!plan.retire) return;
    compare_code({});
    report.machine_code = std::move(code).value();
    list_changed_kernels({&measured, 1}, report);
    explain_changes(session, std::move(measured), cache, report);
  });
  report.interrupted = interrupt_signal() != 0;
  conclude(report, plan.policy);
  return report;
}

}  // namespace benchgate
