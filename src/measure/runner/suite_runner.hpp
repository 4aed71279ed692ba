#pragma once

#include "core/model/history.hpp"
#include "measure/runner/side_runner.hpp"
#include "measure/runner/survey.hpp"

namespace benchgate {

/// Chooses the driver and the flags for both sides. Throws CommandFailure if the job is out of time.
SuiteMethod set_up_drivers(const Session& session, Sides<SideRunner*> runners, const Suite& suite);

/// Measures and judges one suite. A side may have no runner: the suite is new or was removed, or its build
/// failed. Then, in single mode, `history` stands in for the previous side if it ends at `previous`. If the
/// testbed or the sampling has changed since, it cannot, and the answer is empty. An interrupt
/// during the rounds gives the outcome of those that had finished. Paired rounds begin with the `survey`, if
/// there is one.
std::optional<SuiteOutcome> measure_suite(Session& session, Sides<SideRunner*> runners, const RoundPlan& plan,
                                          GpuSurvey* survey = nullptr, const History& history = {},
                                          const Revision& previous = {});

/// Whether single mode would take the previous side from the history, so that it need not be built.
bool history_has_previous(const History& history, const std::string& suite, const Revision& previous);

/// Runs a step of a job. If it is interrupted, the job goes on to write its report.
void run_until_interrupted(const std::function<void()>& step);

/// Adds the suites' parts to a report that has only its heading. Throws InputError if `filters` left nothing
/// to measure.
Report assemble_report(Report heading, std::vector<SuiteOutcome> suites,
                       const std::vector<std::string>& filters);

}  // namespace benchgate
