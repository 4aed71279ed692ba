#pragma once

#include <map>
#include <set>
#include <string>

#include "core/model/work.hpp"
#include "measure/runner/side_runner.hpp"
#include "measure/runner/tracer.hpp"

namespace benchgate {

/// One benchmark's part of a traced run.
struct TracedRow {
  trace::Trace trace;
  /// What it reported then, for each metric.
  std::vector<Result> results;
  /// How long the process spent on it.
  Seconds cost{0};
};

/// Each needs a result.
Work work_of(const Sides<const TracedRow*>& rows);

/// One side's traced run of several benchmarks.
struct TracedPass {
  std::map<std::string, TracedRow> rows;
  /// Every kernel that it launched.
  std::set<std::string> kernels;
  std::map<std::string, std::string> kernel_sources;
  bool has_gpu_work = false;
  Seconds duration{0};
};

/// One short traced pass on each side, before the rounds. Its timings count towards no verdict.
class GpuSurvey {
 public:
  /// The runners' marked runs will be made under its tracer.
  GpuSurvey(const Session& session, Sides<SideRunner*> runners);
  GpuSurvey(const GpuSurvey&) = delete;
  GpuSurvey& operator=(const GpuSurvey&) = delete;
  ~GpuSurvey() = default;

  /// Work for the processor alone. It must call its argument now and then, which throws to stop it.
  using SideJob = std::function<void(const std::function<void()>&)>;
  /// No verdict rests on the survey's timings, so other work can run beside it.
  void set_side_job(SideJob job) { side_job_ = std::move(job); }

  /// If it cannot be taken, it stays empty. Throws CommandFailure if the job is out of time.
  void take(const Selection& selection, Seconds timeout);
  bool was_taken() const { return !works_.empty(); }
  const Works& works() const { return works_; }
  const Sides<TracedPass>& passes() const { return passes_; }
  /// How many benchmarks the change touches, and about how long their rounds will take.
  std::string forecast(Seconds budget) const;
  /// Frees the traces that no explanation will need.
  void keep_changed(std::span<const Row> rows);

  /// Runs the side's benchmarks once more. Throws InputError with the reason why they were not traced.
  TracedPass trace_pass(Side side, const Marking& marking, const Selection& selection, Seconds timeout);
  Tracer& tracer() { return tracer_; }
  Instrument instrument() const;

 private:
  void trace_sides(const Selection& selection, Seconds timeout);
  Seconds time_of_round(bool only_touched) const;

  const Session& session_;
  Sides<SideRunner*> runners_;
  Tracer tracer_;
  Sides<TracedPass> passes_;
  Works works_;
  SideJob side_job_;
};

}  // namespace benchgate
