#include "measure/explain/explainer.hpp"

#include <algorithm>
#include <cmath>

#include "core/util/text.hpp"
#include "core/util/units.hpp"
#include "measure/explain/hardware_counters.hpp"
#include "measure/explain/row_tracing.hpp"
#include "measure/explain/run_time_code.hpp"
#include "measure/trace/attribution.hpp"
#include "measure/trace/program_rows.hpp"
#include "reporting/render/why_wording.hpp"
#include "verdict/judge/decide.hpp"

namespace benchgate {
namespace {

bool has_only_amd_code(const Report& report, const std::string& suite) {
  std::set<bool> is_amd;
  for (const CodeDiff& diff : report.machine_code) {
    if (!diff.covers(suite)) continue;
    for (const KernelChange& kernel : diff.kernels) is_amd.insert(kernel.architecture.starts_with("gfx"));
  }
  return is_amd == std::set{true};
}

/// Regressions first, and the largest first.
std::vector<RowCause> changed_rows(Report& report, const MeasuredSuite& measured) {
  std::vector<RowCause> causes;
  for (Row& row : report.rows) {
    const bool is_own = measured.suite.name.empty() || row.id.suite == measured.suite.name;
    if (is_own && row.id.metric != peak_memory_metric &&
        (measured.runners.current->measures_kernels() ? is_change(row.verdict)
                                                      : trace::can_be_explained(row)))
      causes.push_back({&row});
  }
  std::ranges::stable_sort(causes, {}, [](const RowCause& one) {
    const Row& row = *one.row;
    return std::tuple(row.is_detail, row.verdict, row.id.metric != gpu_time_metric,
                      -std::abs(std::log(row.worsening().value_or(1))));
  });
  return causes;
}

double traced_value(const TracedRow& traced, const Row& row, Side side) {
  const auto own = std::ranges::find_if(traced.results, [&](const Result& one) {
    return one.status == Status::ok && one.id.name == name_on(side, row) && one.id.metric == row.id.metric &&
           one.value > 0;
  });
  if (own == traced.results.end()) throw InputError("it gave no result under the tracer");
  return own->value * conversion_factor(own->metric.unit(), row.metric.unit()).value_or(1);
}

/// What an earlier trace showed is worth more than why a later one failed.
void leave_untraced(std::span<RowCause> causes, const std::string& reason) {
  for (RowCause& found : causes) {
    if (found.explanation.cause == Cause::not_traced) found.explanation.text = reason;
  }
}

/// Finds the causes in the survey if it can. For the rest it traces all in one more pass, or else each alone.
class Explainer {
 public:
  Explainer(const Session& session, const MeasuredSuite& measured, RunTimeCode& code)
      : session_(session), measured_(measured), code_(code), started_(session.elapsed()) {}

  void explain(std::span<RowCause> causes) {
    if (measured_.runners.current->measures_kernels()) return explain_program(causes);
    const GpuSurvey& survey = *measured_.survey;
    if (survey.was_taken()) explain_from(survey.passes(), causes);
    const auto marking = measured_.runners.current->marking(false);
    const bool is_python = marking && marking->mark.empty();
    // Python's survey sampled as closely as its rounds, and another would have to import the project again.
    if (is_python && survey.was_taken()) return;
    if ((marking && explain_together(causes)) || is_python) return;
    for (RowCause& found : causes) {
      if (is_open(found)) attempt(found, [&] { explain_alone(found); });
    }
  }

 private:
  static bool is_open(const RowCause& found) { return found.explanation.cause >= Cause::unexplained; }

  template <typename Step>
  static bool attempt(RowCause& found, const Step& step) {
    const auto fail = [&](const char* reason) {
      leave_untraced({&found, 1}, reason);
      return false;
    };
    try {
      step();
      return true;
    } catch (const NoGpuWork& error) {
      found.lacks_gpu_work = true;
      return fail(error.what());
    } catch (const InputError& error) {
      return fail(error.what());
    } catch (const CommandFailure& failure) {
      return fail(failure.what());
    }
  }

  void take_blame(RowCause& found, const Sides<std::span<const trace::Trace>>& traces) {
    const Activity* kernel = found.explanation.blamed_kernel();
    if (kernel == nullptr) return;
    code_.capture(*kernel, traces);
    for (const Side side : both_sides) {
      // ncu would count the launches of several processes together.
      found.launches[side] =
          traces[side].size() == 1 ? trace::choose_launch(traces[side].front(), *kernel, side) : std::nullopt;
    }
  }

  void attribute(RowCause& found, const Sides<const TracedRow*>& traced, bool is_part) {
    const auto& [previous, current] = traced;
    const auto is_idle = [](const TracedRow* side) {
      return std::ranges::none_of(side->trace.operations,
                                  [](const trace::Operation& one) { return runs_on_gpu(one.kind); });
    };
    if (is_idle(previous) && is_idle(current)) throw NoGpuWork();
    const Row& row = *found.row;
    found.explanation =
        trace::attribute_change(row, {{&previous->trace, traced_value(*previous, row, Side::previous)},
                                      {&current->trace, traced_value(*current, row, Side::current)}});
    refuse_gain(*found.row, work_of(traced));
    found.is_from_part = is_part;
    take_blame(found, {{&previous->trace, 1}, {&current->trace, 1}});
  }

  void explain_from(const Sides<TracedPass>& passes, std::span<RowCause> causes) {
    for (RowCause& found : causes) {
      const auto row_on = [&](Side side) {
        const auto row = passes[side].rows.find(name_on(side, *found.row));
        if (row == passes[side].rows.end()) throw InputError("it gave no result under the tracer");
        return &row->second;
      };
      if (is_open(found))
        attempt(found, [&] { attribute(found, {row_on(Side::previous), row_on(Side::current)}, true); });
    }
  }

  /// False if the pass failed.
  bool explain_together(std::span<RowCause> causes) {
    Sides<std::set<std::string>> names;
    for (const RowCause& found : causes) {
      if (!is_open(found)) continue;
      for (const Side side : both_sides) names[side].insert(name_on(side, *found.row));
    }
    if (names.current.empty()) return true;
    session_.report_progress("Tracing " + counted(names.current.size(), "benchmark"));
    Sides<TracedPass> passes;
    RowCause pass{};
    const bool has_worked = attempt(pass, [&] {
      for (const Side side : both_sides) {
        const auto marking = measured_.runners[side]->marking(false);
        if (!marking) throw InputError("the two sides have different harnesses");
        passes[side] = measured_.survey->trace_pass(side, *marking, names[side], timeout_for(measured_));
      }
    });
    if (has_worked) explain_from(passes, causes);
    if (!has_worked) leave_untraced(causes, pass.explanation.text);
    return has_worked;
  }

  void explain_alone(RowCause& found) {
    if (session_.elapsed() - started_ > std::max<Seconds>(measured_.suite.budget, std::chrono::minutes(1)))
      throw InputError("tracing the larger changes took as long as the suite's budget");
    session_.report_progress("Tracing " + printable(found.row->id.name));
    const TracedRow current = trace_row(measured_, Side::current, *found.row);
    const TracedRow previous = trace_row(measured_, Side::previous, *found.row);
    attribute(found, {&previous, &current}, false);
  }

  /// One trace of a whole program serves all of its rows.
  void explain_program(std::span<RowCause> causes) {
    session_.report_progress("Tracing the program");
    Sides<std::vector<trace::Trace>> traces;
    RowCause& first = causes.front();
    const bool has_worked = attempt(first, [&] {
      std::vector<Result> none;
      for (const Side side : both_sides) traces[side] = trace_alone(measured_, side, *first.row, none);
    });
    for (RowCause& found : causes) {
      found.explanation = has_worked
                              ? trace::explain_program_row(*found.row, {traces.previous, traces.current})
                              : first.explanation;
      take_blame(found, {traces.previous, traces.current});
    }
  }

  const Session& session_;
  const MeasuredSuite& measured_;
  RunTimeCode& code_;
  Seconds started_;
};

void find_causes(Session& session, const MeasuredSuite& measured, std::vector<RowCause>& causes,
                 const machine_code::CacheSettings& cache, Report& report) try {
  if (has_only_amd_code(report, measured.suite.name))
    return leave_untraced(causes, "only NVIDIA's GPUs can be traced");
  if (!measured.survey) return causes.clear();
  RunTimeCode code(report);
  {
    const auto locks = session.lock_for_measuring();
    Explainer(session, measured, code).explain(causes);
    add_counters(session, measured, causes);
  }
  code.add_comparison(session, measured.suite.name, cache, report);
  // A suite for the processor, on a machine that happens to have a GPU, needs no remark.
  const auto is_traced = [](const RowCause& one) { return one.explanation.cause != Cause::not_traced; };
  if (causes.front().lacks_gpu_work && !measured.survey->was_taken() &&
      std::ranges::none_of(causes, is_traced))
    causes.clear();
} catch (const std::runtime_error& error) {
  // Not even a full disk may cost the verdict.
  leave_untraced(causes, abbreviate(printable(error.what()), 300));
}

}  // namespace

void explain_changes(Session& session, MeasuredSuite measured, const machine_code::CacheSettings& cache,
                     Report& report) {
  if (!measured.suite.explain || !measured.runners.previous || !measured.runners.current) return;
  std::vector<RowCause> causes = changed_rows(report, measured);
  if (causes.empty()) return;
  find_causes(session, measured, causes, cache, report);
  for (RowCause& found : causes) {
    word_explanation(found.explanation, *found.row, report.machine_code);
    found.row->explanation = std::make_shared<Explanation>(std::move(found.explanation));
  }
}

}  // namespace benchgate
