#include "measure/built_programs.hpp"

#include "judge/conclusion.hpp"
#include "measure/code_comparison.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace benchgate {

Report compare_programs(const Sides<std::string>& commands, const JobSpec& job, RoundPlan plan,
                        const ProgressSink& progress) {
  plan.filters = job.filters;
  plan.suite.budget = job.budget.value_or(plan.suite.budget);
  plan.suite.max_rounds = job.max_rounds.value_or(plan.suite.max_rounds);
  Session session({.gpu = job.gpu, .timeout = job.timeout + 2 * plan.suite.budget}, progress);
  Report report{.testbed = {job.testbed}};
  Sides<std::optional<Program>> programs;
  for (const Side side : both_sides) {
    Suite suite = plan.suite;
    suite.run = trim(commands[side]);
    if (suite.run.empty()) throw InputError("the " + std::string(name_of(side)) + " command is empty");
    report.revision[side].label = suite.run;
    programs[side].emplace(session, suite, side, fs::path());
  }
  measure_suite(session, {&*programs.previous, &*programs.current}, plan, {}, report);
  check_filters_matched(report, job.filters);
  if (plan.retire) {
    const SuiteBinaries binaries{.searches = {{commands.previous}, {commands.current}}};
    report.machine_code = compare_machine_code(session, {}, machine_code::Scope::anywhere, {binaries});
  }
  conclude(report, plan.policy);
  return report;
}

}  // namespace benchgate
