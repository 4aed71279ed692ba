#pragma once

#include <memory>

#include "measure/runner/survey.hpp"

namespace benchgate {

/// A suite that has been measured, with what is needed to run its benchmarks again.
struct MeasuredSuite {
  Suite suite;
  Sides<std::unique_ptr<SideRunner>> runners;
  Seconds duration{0};
  /// What its processes took to start.
  Seconds start_up{0};
  /// Null where nothing can be traced.
  std::unique_ptr<GpuSurvey> survey;

  Sides<SideRunner*> both() const { return {runners.previous.get(), runners.current.get()}; }
  /// Before measuring, so that the processes for tracing can start with the others.
  void expect_tracing(const Session& session);
  /// Ends the processes that were waiting for more rounds.
  void stop(Seconds measuring_time);
};

}  // namespace benchgate
