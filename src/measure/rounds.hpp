#pragma once

#include <string>
#include <vector>

#include "measure/program.hpp"
#include "measure/round_plan.hpp"
#include "model/history.hpp"

namespace benchgate {

/// Adds one suite's rows, problems and notes to the report. A side may have no program: the suite is new or
/// was removed, or its build failed. In single mode, `history` may stand in for the previous side.
/// If the testbed has changed since, it cannot: then nothing is added, and the answer is false.
bool measure_suite(Session& session, Sides<Program*> programs, const RoundPlan& plan, const History& history,
                   Report& report);

/// Throws InputError if the user's filters left nothing to measure.
void check_filters_matched(const Report& report, const std::vector<std::string>& filters);

/// Whether single mode would take the previous side from the history, so that it need not be built.
bool history_has_previous(const History& history, const std::string& suite, const Revision& previous);

}  // namespace benchgate
