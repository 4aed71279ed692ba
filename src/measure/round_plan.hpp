#pragma once

#include <string>
#include <vector>

#include "model/project.hpp"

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

}  // namespace benchgate
