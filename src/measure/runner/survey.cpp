#include "measure/runner/survey.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "core/util/units.hpp"
#include "measure/trace/work.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

/// Runs a job on another thread, and stops it when it goes out of scope. A job that fails has had no effect.
class Background {
 public:
  explicit Background(const GpuSurvey::SideJob& job)
      : done_(std::async(std::launch::async, [this, job] {
          if (job)
            job([this] {
              if (must_stop_) throw std::exception();
            });
        })) {}
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { must_stop_ = true; }

  void wait(Seconds longest) const { done_.wait_for(longest); }

 private:
  std::atomic<bool> must_stop_ = false;
  /// Destroying it waits for the thread.
  std::future<void> done_;
};

using RowsByLabel = std::map<std::string, TracedRow*>;

/// A harness reports its benchmarks in the order in which it ran them.
RowsByLabel gather_rows(std::vector<Result> results, const Marking& marking, TracedPass& pass) {
  RowsByLabel by_label;
  for (Result& result : results) {
    TracedRow& row = pass.rows[result.id.name];
    if (!marking.mark.empty() && row.results.empty())
      by_label[std::to_string(marking.marks_before_first + by_label.size())] = &row;
    if (marking.mark.empty() && !result.selector.empty()) by_label[result.selector.front()] = &row;
    row.results.push_back(std::move(result));
  }
  return by_label;
}

/// A row gets the last part that has its label. If several processes have one, it gets the longest.
void divide(const trace::Trace& trace, const RowsByLabel& rows) {
  std::map<std::string_view, std::size_t> last_parts;
  for (std::size_t i = 0; i < trace.parts.size(); ++i) last_parts[trace.parts[i].label] = i;
  for (const auto& [label, part] : last_parts) {
    const auto row = rows.find(std::string(label));
    if (row == rows.end()) continue;
    trace::Trace own = trace::part_of(trace, part);
    if (own.timeline.size() < row->second->trace.timeline.size()) continue;
    row->second->trace = std::move(own);
    row->second->cost = Seconds(1e-9 * trace.parts[part].nanoseconds);
  }
}

}  // namespace

Work work_of(const Sides<const TracedRow*>& rows) {
  const Result& previous = rows.previous->results.front();
  const Result& current = rows.current->results.front();
  if (previous.status != Status::ok || current.status != Status::ok) return Work::unknown;
  const Work work =
      trace::compare_work({{&rows.previous->trace, previous.value}, {&rows.current->trace, current.value}},
                          previous.metric.is_time() && current.metric.is_time());
  // Then the timer is at fault, which the rounds will show.
  return work == Work::escapes_timer && current.stays_on_stream ? Work::different : work;
}

GpuSurvey::GpuSurvey(const Session& session, Sides<SideRunner*> runners)
    : session_(session), runners_(runners), tracer_(session) {
  for (const Side side : both_sides) runners[side]->set_tracing(instrument());
}

Instrument GpuSurvey::instrument() const {
  return {[exports = tracer_.exports()](const std::string& script) { return exports + script; },
          tracer_.mounts()};
}

TracedPass GpuSurvey::trace_pass(Side side, const Marking& marking, const Selection& selection,
                                 Seconds timeout) {
  tracer_.clear();
  const Seconds started = session_.elapsed();
  SideOutcome outcome = runners_[side]->run_marked(marking, selection, timeout);
  if (outcome.failure) throw InputError("under the tracer, " + outcome.failure->message);
  TracedPass pass{.kernel_sources = std::move(outcome.results.kernel_sources),
                  .duration = session_.elapsed() - started};
  const RowsByLabel rows = gather_rows(std::move(outcome.results.benchmarks), marking, pass);
  std::size_t marks = 0;
  for (const trace::Trace& trace : tracer_.take(true)) {
    pass.has_gpu_work = true;
    pass.kernels.insert(trace.names.begin(), trace.names.end());
    runners_[side]->add_libraries(trace.libraries);
    marks = std::max(marks, trace.marks);
    divide(trace, rows);
  }
  if (pass.has_gpu_work && !marking.mark.empty() && marks != rows.size())
    throw InputError("what its harness printed does not show which benchmark was running");
  return pass;
}

void GpuSurvey::trace_sides(const Selection& selection, Seconds timeout) {
  try {
    for (const Side side : both_sides) {
      if (side == Side::current && !passes_.previous.has_gpu_work) break;
      session_.report_progress(fmt::format("Surveying the GPU's work on the {} side", name_of(side)));
      passes_[side] = trace_pass(side, runners_[side]->marking(true).value(), selection, timeout);
    }
  } catch (const InputError&) {
    // A row that changes is traced again, and its explanation then gives the reason.
    passes_ = {};
  }
}

void GpuSurvey::take(const Selection& selection, Seconds timeout) {
  if (!runners_.previous->marking(true) || !runners_.current->marking(true)) return;
  {
    const Background background(side_job_);
    trace_sides(selection, timeout);
    for (const Side side : both_sides) runners_[side]->end_spare_process();
    // What takes much longer is done after the rounds, so that it never costs them their time.
    background.wait(std::chrono::seconds(3));
  }
  for (const auto& [name, current] : passes_.current.rows) {
    const auto previous = passes_.previous.rows.find(name);
    works_[name] =
        previous == passes_.previous.rows.end() ? Work::unknown : work_of({&previous->second, &current});
  }
}

Seconds GpuSurvey::time_of_round(bool only_touched) const {
  Seconds time{0};
  for (const Side side : both_sides) {
    const Marking marking = runners_[side]->marking(true).value();
    Seconds start_up = passes_[side].duration;
    for (const auto& [name, row] : passes_[side].rows) {
      const Result& result = row.results.front();
      const Seconds cost = result.cost ? Seconds(*result.cost) : row.cost;
      start_up -= cost;
      if (only_touched && works_.contains(name) && works_.at(name) == Work::same) continue;
      time += marking.repeats * (cost + (result.needs_no_window ? Seconds(0) : marking.further_sampling));
    }
    time += std::max(start_up, Seconds(0));
  }
  return time;
}

std::string GpuSurvey::forecast(Seconds budget) const {
  const auto touched =
      std::ranges::count_if(works_, [](const auto& entry) { return entry.second > Work::same; });
  // Half a round more goes to the rows that are noisy.
  const Seconds time = (stats::first_shared_look + 0.5) * time_of_round(false) +
                       (stats::first_touched_look - stats::first_shared_look) * time_of_round(true);
  return fmt::format("the change touches the GPU's work in {} of {}, and the rounds will take about {}",
                     touched, counted(works_.size(), "benchmark"),
                     format_duration(std::chrono::ceil<std::chrono::seconds>(std::min(time, budget))));
}

void GpuSurvey::keep_changed(std::span<const Row> rows) {
  std::set<std::string> names;
  for (const Row& row : rows) {
    if (is_change(row.verdict) || row.is_refused_gain()) names.insert({row.id.name, row.previous_name});
  }
  for (const Side side : both_sides)
    std::erase_if(passes_[side].rows, [&](const auto& entry) { return !names.contains(entry.first); });
}

}  // namespace benchgate
