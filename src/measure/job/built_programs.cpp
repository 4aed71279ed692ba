#include "measure/job/built_programs.hpp"

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "measure/explain/code_comparison.hpp"
#include "measure/explain/explainer.hpp"
#include "measure/runner/suite_runner.hpp"
#include "verdict/judge/conclusion.hpp"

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
    heading.revision[side].label = suite.run;
    measured.runners[side] = std::make_unique<SideRunner>(session, suite, side, fs::path());
  }
  Report report =
      assemble_report(heading, {measure_suite(session, measured.both(), plan).value()}, job.filters);
  measured.stop(session.elapsed());
  conclude(report, plan.policy);
  if (plan.retire) {
    const SuiteBinaries binaries{.searches = {{commands.previous}, {commands.current}}};
    const machine_code::CacheSettings cache = machine_code::users_cache();
    report.machine_code = compare_machine_code(session, {}, machine_code::Scope::anywhere, {binaries}, cache);
    explain_changes(session, std::move(measured), cache, report);
  }
  return report;
}

}  // namespace benchgate
