#include "measure/explain/measured_suite.hpp"

#include "core/system/gpu_devices.hpp"

namespace benchgate {

void MeasuredSuite::expect_tracing(const Session& session) {
  // Where it cannot, a trace would only cost time.
  const bool may_use_gpu = suite.reading.tool == Tool::trace || chosen_cupti(session) ||
                           !gpu_devices(session.gpus(), Vendor::nvidia).empty();
  if (suite.explain && runners.previous && runners.current && may_use_gpu)
    survey = std::make_unique<GpuSurvey>(session, both());
}

void MeasuredSuite::stop(Seconds measuring_time) {
  duration = measuring_time;
  for (const Side side : both_sides) {
    if (!runners[side]) continue;
    start_up = std::max(start_up, runners[side]->start_time());
    runners[side]->set_instrument({});
    runners[side]->end_spare_process();
  }
}

}  // namespace benchgate
