#include "measure/built_programs.hpp"

#include "judge/conclusion.hpp"
#include "measure/code_comparison.hpp"
#include "measure/suite_runner.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace benchgate {

Report compare_programs(const Sides<std::string>& commands, const JobSpec& job, RoundPlan plan,
                        const ProgressSink& progress) {
  plan.filters = job.filters;
  plan.suite.budget = job.budget.value_or(plan.suite.budget);
  plan.suite.max_rounds = job.max_rounds.value_or(plan.suite.max_rounds);
  Session session({.gpu = job.gpu, .timeout = job.timeout + 2 * plan.suite.budget}, progress);
  Report heading{.testbed = {job.testbed}};
  Sides<std::optional<SideRunner>> runners;
  for (const Side side : both_sides) {
    Suite suite = plan.suite;
    suite.run = trim(commands[side]);
    if (suite.run.empty()) throw InputError("the " + std::string(name_of(side)) + " command is empty");
    heading.revision[side].label = suite.run;
    runners[side].emplace(session, suite, side, fs::path());
  }
  Report report = assemble_report(
      heading, {measure_suite(session, {&*runners.previous, &*runners.current}, plan).value()}, job.filters);
  if (plan.retire) {
    const SuiteBinaries binaries{.searches = {{commands.previous}, {commands.current}}};
    report.machine_code = compare_machine_code(session, {}, machine_code::Scope::anywhere, {binaries});
  }
  conclude(report, plan.policy);
  return report;
}

}  // namespace benchgate
