#pragma once

#include <span>
#include <string>

#include "measure/program.hpp"
#include "model/history.hpp"

namespace benchgate {

/// How to measure and judge one suite.
struct RoundPlan {
  /// Of the suite, only `name`, `mode`, `budget`, `max_rounds` and `keep_disturbed` matter.
  Suite suite;
  Policy policy;
  std::vector<std::string> filters;
  /// This suite's part of the report's false-alarm rate.
  double share = 1;
  /// Off for calibration, where every benchmark runs in every round.
  bool retire = true;
};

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
