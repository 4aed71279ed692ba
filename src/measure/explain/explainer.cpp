#include "measure/explain/explainer.hpp"

#include <algorithm>
#include <cmath>

#include "core/system/gpu_devices.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/explain/run_time_code.hpp"
#include "measure/trace/attribution.hpp"
#include "measure/trace/counters.hpp"
#include "measure/trace/kernel_rows.hpp"
#include "reporting/render/why_wording.hpp"

namespace benchgate {
namespace {

/// Of the time that measuring took. The rest of a quarter is for the row that is under way when it runs out.
constexpr double tracing_share = 0.15;
constexpr double counting_share = 0.2;
/// A shorter measurement counts as this long, since it is still worth explaining.
constexpr Seconds least_duration(60);
constexpr std::size_t most_traced_rows = 100;

bool has_only_amd_code(const Report& report, const std::string& suite) {
  std::set<bool> is_amd;
  for (const CodeDiff& diff : report.machine_code) {
    if (!diff.covers(suite)) continue;
    for (const KernelChange& kernel : diff.kernels) is_amd.insert(kernel.architecture.starts_with("gfx"));
  }
  return is_amd == std::set{true};
}

/// Where it cannot, a trace would only cost time.
bool may_use_gpu(const Session& session, const Report& report, const Suite& suite) {
  return suite.reading.tool == Tool::trace || chosen_cupti(session) ||
         std::ranges::count(report.gpu_rounds, suite.name, &GpuRound::suite) > 0 ||
         !gpu_devices(session.gpus(), Vendor::nvidia).empty();
}

/// Regressions first, and the largest first.
std::vector<Row*> changed_rows(Report& report, const MeasuredSuite& measured) {
  std::vector<Row*> rows;
  for (Row& row : report.rows) {
    const bool is_own = measured.suite.name.empty() || row.id.suite == measured.suite.name;
    if (is_own && (measured.runners.current->measures_kernels() ? is_change(row.verdict)
                                                                : trace::can_be_explained(row)))
      rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, {}, [](const Row* row) {
    return std::tuple(row->verdict, row->id.metric != gpu_time_metric,
                      -std::abs(std::log(row->worsening().value_or(1))));
  });
  return rows;
}

const std::string& name_on(Side side, const Row& row) {
  return side == Side::previous && !row.previous_name.empty() ? row.previous_name : row.id.name;
}

Instrument instrument_of(const std::shared_ptr<Tracer>& tracer) {
  return {[tracer](const std::string& script) { return tracer->exports() + script; }, tracer->mounts(), true};
}

/// What one side left when it ran for a row.
struct TracedSide {
  std::vector<trace::Trace> traces;
  double value = 0;
};

/// A row's explanation, while it is being made.
struct RowCause {
  Row* row;
  Explanation explanation;
  /// Of the blamed kernel, if its first launch is like those that were timed.
  Sides<std::string> symbols;
  bool lacks_gpu_work = false;
};

class Explainer {
 public:
  Explainer(Session& session, MeasuredSuite& measured)
      : session_(session),
        measured_(measured),
        tracer_(measured.tracer ? measured.tracer : std::make_shared<Tracer>(session)) {}

  std::vector<RowCause> trace_rows(const std::vector<Row*>& rows, RunTimeCode& code) {
    for (const Side side : both_sides) runner(side).set_instrument(instrument_of(tracer_));
    // Importing is paid once, and would leave no time for a second row.
    const Seconds starting = session_.elapsed();
    for (const Side side : both_sides) runner(side).wait_for_parents();
    started_ = session_.elapsed();
    start_up_ = std::max(started_ - starting, measured_.start_up);
    for (const Row* row : std::span(rows).first(std::min(rows.size(), most_traced_rows))) {
      for (const Side side : both_sides) names_[side].insert(name_on(side, *row));
    }
    std::vector<RowCause> causes;
    for (Row* row : rows) {
      RowCause& found = causes.emplace_back(RowCause{row});
      try {
        trace_sides(*row, causes.size());
        attribute(found, code);
      } catch (const NoGpuWork& error) {
        found.explanation = {Cause::not_traced, error.what()};
        found.lacks_gpu_work = true;
      } catch (const InputError& error) {
        found.explanation = {Cause::not_traced, error.what()};
      } catch (const CommandFailure& failure) {
        found.explanation = {Cause::not_traced, failure.what()};
      }
    }
    return causes;
  }

  /// Each kernel is profiled once, for the first row that blames it.
  void add_counters(std::vector<RowCause>& causes) {
    std::set<std::string> profiled;
    for (RowCause& found : causes) {
      const Activity* kernel = found.explanation.blamed_kernel();
      if (found.explanation.cause != Cause::kernel) continue;
      const bool can_count = !found.symbols.previous.empty() && !found.symbols.current.empty() && can_count_;
      if (can_count && has_time(counting_share, 2 * start_up_) && profiled.insert(kernel->name).second)
        count(found);
      if (found.explanation.counters.empty())
        found.explanation.profile_command =
            trace::profile_command(kernel->name, runner(Side::current).command_for(found.row->id.name));
    }
  }

 private:
  SideRunner& runner(Side side) { return *measured_.runners[side]; }
  bool is_whole_program() { return runner(Side::current).measures_kernels(); }

  bool has_time(double share, Seconds needed = {}) const {
    return session_.elapsed() - started_ + needed < share * std::max(least_duration, measured_.duration);
  }

  SideOutcome run_for(Side side, const Row& row) {
    const bool runs_whole = is_whole_program() || runner(side).has_one_benchmark();
    if (!runs_whole && !runner(side).can_narrow())
      throw InputError("its program cannot run one benchmark alone");
    return runner(side).run(runs_whole ? Selection() : std::set{name_on(side, row)}, timeout());
  }

  /// It has run many times in less, so a longer run has hung.
  Seconds timeout() const { return std::max<Seconds>(std::chrono::minutes(1), measured_.duration); }

  bool traces_rows_together() { return runner(Side::current).finds_rows_by_running(); }

  static const Result& result_for(Side side, const Row& row, const SideOutcome& outcome) {
    const std::vector<Result>& results = outcome.results.benchmarks;
    const auto own = std::ranges::find_if(results, [&](const Result& one) {
      return one.status == Status::ok && one.id.name == name_on(side, row) &&
             one.id.metric == row.id.metric && one.value > 0;
    });
    if (own == results.end()) throw InputError("it gave no result under the tracer");
    return *own;
  }

  static double value_of(const Result& result, const Row& row) {
    return result.value * conversion_factor(result.metric.unit(), row.metric.unit()).value_or(1);
  }

  /// One run leaves a part of the trace for each row.
  TracedSide take_part(Side side, const Row& row) {
    if (!together_[side]) together_[side] = runner(side).run(names_[side], timeout());
    if (together_[side]->failure) throw InputError("under the tracer, " + together_[side]->failure->message);
    const Result& own = result_for(side, row, *together_[side]);
    return {tracer_->take(true, own.selector.empty() ? "" : own.selector.front()), value_of(own, row)};
  }

  TracedSide trace_side(Side side, const Row& row) {
    if (traces_rows_together()) return take_part(side, row);
    tracer_->clear();
    const SideOutcome outcome = run_for(side, row);
    if (outcome.failure) throw InputError("under the tracer, " + outcome.failure->message);
    TracedSide traced{tracer_->take(true)};
    if (is_whole_program() || traced.traces.empty()) return traced;
    const std::vector<Result>& results = outcome.results.benchmarks;
    if (std::ranges::any_of(results, [&](const Result& one) {
          return one.status == Status::ok && one.id.name != name_on(side, row);
        }))
      throw InputError("its program cannot run it without other benchmarks");
    traced.value = value_of(result_for(side, row, outcome), row);
    return traced;
  }

  /// Throws the reason why it cannot. One trace of a whole program serves all of its rows.
  void trace_sides(const Row& row, std::size_t number) {
    if (is_whole_program() && !sides_.previous.traces.empty()) return;
    if (number > 1 && (number > most_traced_rows || !(traces_rows_together() || has_time(tracing_share))))
      throw InputError("the time for tracing went to larger changes");
    session_.report_progress("Tracing " + printable(row.id.name));
    sides_ = {};
    for (const Side side : {Side::current, Side::previous}) {
      sides_[side] = trace_side(side, row);
      if (sides_[side].traces.empty()) throw NoGpuWork();
      if (is_whole_program()) whole_profiles_[side] = trace::whole_profile(sides_[side].traces);
    }
  }

  /// The benchmark is in the process that did most, if there are several.
  static const trace::Trace& busiest(const TracedSide& side) {
    return *std::ranges::max_element(side.traces, {},
                                     [](const trace::Trace& one) { return one.timeline.size(); });
  }

  void attribute(RowCause& found, RunTimeCode& code) {
    const auto& [previous, current] = sides_;
    found.explanation = is_whole_program()
                            ? trace::explain_kernel_row(*found.row, whole_profiles_)
                            : trace::attribute_change(*found.row, {{&busiest(previous), previous.value},
                                                                   {&busiest(current), current.value}});
    const Activity* kernel = found.explanation.blamed_kernel();
    if (kernel == nullptr) return;
    code.capture(*kernel, {previous.traces, current.traces});
    for (const Side side : both_sides) {
      const trace::Trace& trace = busiest(sides_[side]);
      const auto first = std::ranges::find_if(trace.operations, [&](const trace::Operation& one) {
        return one.kind == ActivityKind::kernel && trace.names[one.name] == kernel->name_on(side);
      });
      // An autotuner's first launch is of another configuration.
      if (first != trace.operations.end() && first->usage.launch == kernel->usage[side].launch)
        found.symbols[side] = trace.symbols[first->name];
    }
  }

  void count(RowCause& found) {
    const TemporaryFolder folder;
    Sides<std::string> files;
    try {
      const Completion search = session_.run(trace::find_ncu_script, {}, std::chrono::minutes(1), "");
      can_count_ = search.succeeded();
      for (const Side side : both_sides) {
        if (!can_count_) return;
        session_.report_progress("Reading hardware counters for " + printable(found.row->id.name));
        const fs::path file = folder.path() / name_of(side);
        const auto wrap = [file, ncu = std::string(trim(search.output)),
                           symbol = found.symbols[side]](const std::string& script) {
          return trace::counting_script(ncu, symbol, file, script);
        };
        runner(side).set_instrument({wrap, {{folder.path(), true}}});
        run_for(side, *found.row);
        runner(side).set_instrument({});
        files[side] = read_plain_file(file, limits::config_file_bytes);
        // As when counters are for administrators only.
        can_count_ = files[side].find("==ERROR==") == std::string::npos;
      }
    } catch (const InputError&) {
      can_count_ = false;
    } catch (const CommandFailure&) {
      can_count_ = false;
    }
    found.explanation.counters = trace::changed_counters(files);
  }

  Session& session_;
  MeasuredSuite& measured_;
  std::shared_ptr<Tracer> tracer_;
  Seconds started_{0};
  /// What a new process takes before it can run a benchmark.
  Seconds start_up_{0};
  Sides<std::set<std::string>> names_;
  Sides<std::optional<SideOutcome>> together_;
  Sides<TracedSide> sides_;
  Sides<trace::Profile> whole_profiles_;
  bool can_count_ = true;
};

std::vector<RowCause> without_traces(const std::vector<Row*>& rows, const std::string& reason) {
  std::vector<RowCause> causes(rows.size());
  std::ranges::transform(rows, causes.begin(),
                         [&](Row* row) { return RowCause{row, {Cause::not_traced, reason}}; });
  return causes;
}

std::vector<RowCause> find_causes(Session& session, MeasuredSuite& measured, const std::vector<Row*>& rows,
                                  const machine_code::CacheSettings& cache, Report& report) try {
  if (has_only_amd_code(report, measured.suite.name))
    return without_traces(rows, "only NVIDIA's GPUs can be traced");
  if (!may_use_gpu(session, report, measured.suite)) return {};
  RunTimeCode code(report);
  std::vector<RowCause> causes;
  {
    const auto locks = session.lock_for_measuring();
    Explainer explainer(session, measured);
    causes = explainer.trace_rows(rows, code);
    explainer.add_counters(causes);
  }
  code.add_comparison(session, measured.suite.name, cache, report);
  // A suite for the processor, on a machine that happens to have a GPU, needs no remark.
  const auto is_traced = [](const RowCause& one) { return one.explanation.cause != Cause::not_traced; };
  if (causes.front().lacks_gpu_work && std::ranges::none_of(causes, is_traced)) return {};
  return causes;
} catch (const std::runtime_error& error) {
  // Not even a full disk may cost the verdict.
  return without_traces(rows, abbreviate(printable(error.what()), 300));
}

}  // namespace

void MeasuredSuite::expect_tracing(const Session& session) {
  if (!suite.explain || !runners.previous || !runners.current || !may_use_gpu(session, {}, suite)) return;
  tracer = std::make_shared<Tracer>(session);
  for (const Side side : both_sides) runners[side]->expect_instrument(instrument_of(tracer));
}

void MeasuredSuite::end_spare_processes() const {
  for (const Side side : both_sides) {
    if (runners[side]) runners[side]->end_spare_process();
  }
}

void MeasuredSuite::stop(Seconds measuring_time) {
  duration = measuring_time;
  for (const Side side : both_sides) {
    if (runners[side]) start_up = std::max(start_up, runners[side]->start_time());
    if (runners[side]) runners[side]->set_instrument({});
  }
}

void explain_changes(Session& session, MeasuredSuite measured, const machine_code::CacheSettings& cache,
                     Report& report) {
  if (!measured.suite.explain || !measured.runners.previous || !measured.runners.current) return;
  const std::vector<Row*> rows = changed_rows(report, measured);
  if (rows.empty()) return;
  for (auto& [row, explanation, symbols, lacks_gpu_work] :
       find_causes(session, measured, rows, cache, report)) {
    word_explanation(explanation, *row, report.machine_code);
    row->explanation = std::make_shared<Explanation>(std::move(explanation));
  }
}

}  // namespace benchgate
