#include "measure/explain/row_tracing.hpp"

#include <algorithm>

namespace benchgate {

const std::string& name_on(Side side, const Row& row) {
  return side == Side::previous && !row.previous_name.empty() ? row.previous_name : row.id.name;
}

Seconds timeout_for(const MeasuredSuite& measured) {
  return std::max<Seconds>(std::chrono::minutes(1), measured.duration);
}

SideOutcome run_alone(const MeasuredSuite& measured, Side side, const Row& row) {
  SideRunner& runner = *measured.runners[side];
  const bool runs_whole = runner.measures_kernels() || runner.has_one_benchmark();
  if (!runs_whole && !runner.can_narrow()) throw InputError("its program cannot run one benchmark alone");
  return runner.run(runs_whole ? Selection() : std::set{name_on(side, row)}, timeout_for(measured));
}

std::vector<trace::Trace> trace_alone(const MeasuredSuite& measured, Side side, const Row& row,
                                      std::vector<Result>& results) {
  GpuSurvey& survey = *measured.survey;
  survey.tracer().clear();
  measured.runners[side]->set_instrument(survey.instrument());
  SideOutcome outcome = run_alone(measured, side, row);
  measured.runners[side]->set_instrument({});
  if (outcome.failure) throw InputError("under the tracer, " + outcome.failure->message);
  results = std::move(outcome.results.benchmarks);
  return survey.tracer().take(true);
}

TracedRow trace_row(const MeasuredSuite& measured, Side side, const Row& row) {
  TracedRow traced;
  std::vector<trace::Trace> traces = trace_alone(measured, side, row, traced.results);
  if (traces.empty()) return traced;
  if (std::ranges::any_of(traced.results, [&](const Result& one) {
        return one.status == Status::ok && one.id.name != name_on(side, row);
      }))
    throw InputError("its program cannot run it without other benchmarks");
  traced.trace = std::move(
      *std::ranges::max_element(traces, {}, [](const trace::Trace& one) { return one.timeline.size(); }));
  return traced;
}

}  // namespace benchgate
