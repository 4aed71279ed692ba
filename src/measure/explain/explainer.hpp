#pragma once

#include <memory>

#include "measure/machine_code/piece_cache.hpp"
#include "measure/runner/side_runner.hpp"

namespace benchgate {

/// A suite that has been measured, with what is needed to run its benchmarks again.
struct MeasuredSuite {
  Suite suite;
  Sides<std::unique_ptr<SideRunner>> runners;
  Seconds duration{0};
  /// What its processes took to start.
  Seconds start_up{0};
  std::shared_ptr<Tracer> tracer;

  Sides<SideRunner*> both() const { return {runners.previous.get(), runners.current.get()}; }
  /// Before measuring, so that the processes for tracing can start with the others.
  void expect_tracing(const Session& session);
  void end_spare_processes() const;

  /// Ends the processes that were waiting for more rounds.
  void stop(Seconds measuring_time);
};

/// Traces the suite's rows that changed, and gives each an explanation. The report must have its machine code
/// already, and gains that of the kernels which were compiled at run time. No verdict changes, whatever
/// happens.
void explain_changes(Session& session, MeasuredSuite measured, const machine_code::CacheSettings& cache,
                     Report& report);

}  // namespace benchgate
