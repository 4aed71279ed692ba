#include "measure/trace/iteration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "measure/trace/loops.hpp"

namespace benchgate::trace {
namespace {

using Events = std::span<const Event>;

/// Without the highest and the lowest fifth, where a first call or an interruption lands.
double trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t cut = (values.size() + 2) / 5;
  double sum = 0;
  for (const double value : std::span(values).subspan(cut, values.size() - 2 * cut)) sum += value;
  return sum / double(values.size() - 2 * cut);
}

std::vector<Events> repeats_of(const Loop& loop, Events events) {
  std::vector<Events> parts(loop.repeats);
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = events.subspan(loop.begin + i * loop.period, loop.period);
  return parts;
}

class IterationSearch {
 public:
  IterationSearch(const Trace& trace, std::optional<double> reported) : trace_(trace), reported_(reported) {}

  std::optional<Iteration> find() const {
    const Events timeline = trace_.timeline;
    const std::vector<Events> timed = last_timed_parts();
    // What an autotuner timed comes before a benchmark that the host times.
    const Events rest = timed.empty() ? timeline : Events(timed.front().end(), timeline.end());
    if (const auto loop = loop_of_kernels(rest, fewest_iterations)) return from_loop(*loop, rest);
    if (!timed.empty()) {
      Iteration iteration = from_parts(timed, typical_length(timed));
      iteration.is_timed_on_gpu = true;
      return iteration;
    }
    if (const auto loop = loop_of_gpu_work(timeline, fewest_iterations)) return from_loop(*loop, timeline);
    return std::nullopt;
  }

 private:
  ActivityKind kind_of(const Event& event) const { return trace_.operations[event.operation].kind; }

  std::optional<Loop> loop_of_kernels(Events events, std::size_t fewest) const {
    return last_loop(
        events, [&](const Event& event) { return kind_of(event) == ActivityKind::kernel; }, fewest);
  }

  std::optional<Loop> loop_of_gpu_work(Events events, std::size_t fewest) const {
    return last_loop(events, [&](const Event& event) { return runs_on_gpu(kind_of(event)); }, fewest);
  }

  /// The last stretch that the program timed with CUDA events, and those like it just before. A harness
  /// flushes caches and blocks its stream outside them.
  std::vector<Events> last_timed_parts() const {
    constexpr std::size_t most_parts = 200;
    const Events timeline = trace_.timeline;
    std::vector<Events> parts;
    for (std::size_t i = trace_.timed_spans.size(); i-- > 0 && parts.size() < most_parts;) {
      const auto [first, last] = trace_.timed_spans[i];
      const auto begin = std::ranges::upper_bound(timeline, first, {}, &Event::call);
      const Events part(begin, std::ranges::lower_bound(begin, timeline.end(), last, {}, &Event::call));
      if (parts.empty() && (part.empty() || length_of(part) == 0)) continue;
      if (!parts.empty() &&
          !std::ranges::equal(part, parts.front(), {}, &Event::operation, &Event::operation))
        break;
      parts.push_back(part);
    }
    return parts;
  }

  /// From the start of its first work on the GPU to the end of its last.
  double length_of(Events events) const {
    double first = HUGE_VAL;
    double last = 0;
    for (const Event& event : events) {
      if (!runs_on_gpu(kind_of(event)) || event.duration == 0) continue;
      first = std::min(first, event.start);
      last = std::max(last, event.start + event.duration);
    }
    return std::max(0.0, last - first);
  }

  double typical_length(const std::vector<Events>& parts) const {
    std::vector<double> lengths(parts.size());
    std::ranges::transform(parts, lengths.begin(), [&](Events part) { return length_of(part); });
    return trimmed_mean(std::move(lengths));
  }

  double units_in(double unit_length) const {
    return reported_ && unit_length > 0 ? std::max(1.0, std::round(*reported_ / unit_length)) : 1;
  }

  Iteration from_loop(const Loop& loop, Events events) const {
    const std::vector<Events> parts = repeats_of(loop, events);
    // A mean, since the host's work between two iterations may come only after several parts.
    const double period = (length_of(events.subspan(loop.begin, loop.length())) - length_of(parts.back())) /
                          double(loop.repeats - 1);
    Iteration iteration = from_parts(parts, period);
    if (iteration.unit_nanoseconds == period) iteration.units = units_in(period);
    return iteration;
  }

  /// The parts have the same operations. Each is one iteration, unless the harness put several into a sample.
  Iteration from_parts(const std::vector<Events>& parts, double length) const {
    const auto inner = reported_ && *reported_ < length ? loop_of_gpu_work(parts.front(), 2) : std::nullopt;
    if (!inner) return average(parts, length);
    std::vector<Events> inner_parts;
    std::vector<Events> inner_loops;
    for (const Events part : parts) {
      std::ranges::copy(repeats_of(*inner, part), std::back_inserter(inner_parts));
      inner_loops.push_back(part.subspan(inner->begin, inner->length()));
    }
    const double inner_length = typical_length(inner_loops) / double(inner->repeats);
    // A sample of several iterations has at least two, and nothing else on the GPU.
    const double units = units_in(inner_length);
    const bool is_sample =
        2 * units <= double(inner->repeats) && typical_length(inner_loops) >= typical_length(parts);
    return is_sample ? average(inner_parts, inner_length, units) : average(parts, length);
  }

  /// Each event's duration, less the time during which one that started earlier was still running.
  std::vector<double> own_durations(Events events) const {
    std::vector<std::size_t> order(events.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return events[i].start; });
    std::vector<double> durations(events.size());
    double last_end = 0;
    for (const std::size_t i : order) {
      const Event& event = events[i];
      durations[i] = event.duration;
      if (!runs_on_gpu(kind_of(event))) continue;
      durations[i] -= std::clamp(last_end - event.start, 0.0, event.duration);
      last_end = std::max(last_end, event.start + event.duration);
    }
    return durations;
  }

  Iteration average(std::vector<Events> parts, double length, double units = 1) const {
    std::vector<std::vector<double>> durations(parts.front().size());
    std::vector<double> overlaps;
    for (const Events part : parts) {
      const std::vector<double> own = own_durations(part);
      double& overlap = overlaps.emplace_back();
      for (std::size_t i = 0; i < own.size(); ++i) {
        durations[i].push_back(own[i]);
        overlap += part[i].duration - own[i];
      }
    }
    ProfileBuilder builder;
    for (std::size_t i = 0; i < durations.size(); ++i) {
      const Operation& operation = trace_.operations[parts.front()[i].operation];
      const Usage& usage = operation.usage;
      builder.add(operation.kind, trace_.names[operation.name],
                  {1, trimmed_mean(durations[i]), usage.bytes / usage.count, usage.launch, usage.code});
    }
    const auto typical = parts.begin() + (std::ssize(parts) - 1) / 2;
    std::ranges::nth_element(parts, typical, {}, [&](Events part) { return length_of(part); });
    return {builder.profile(), length, units, trimmed_mean(overlaps), {typical->begin(), typical->end()}};
  }

  const Trace& trace_;
  std::optional<double> reported_;
};

}  // namespace

std::optional<Iteration> find_iteration(const Trace& trace, std::optional<double> nanoseconds) {
  return IterationSearch(trace, nanoseconds).find();
}

}  // namespace benchgate::trace
