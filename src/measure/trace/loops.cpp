#include "measure/trace/loops.hpp"

namespace benchgate::trace {
namespace {

// These bound the work on a timeline that has no loop, or a misleading one.
constexpr std::size_t most_pivots = 256;
constexpr std::size_t most_periods = 256;
constexpr std::size_t most_steps = 100'000'000;

class LoopSearch {
 public:
  LoopSearch(std::span<const Event> events, std::size_t fewest_repeats)
      : events_(events), fewest_repeats_(fewest_repeats) {}

  /// The longest loop through this event. A period is the distance to an earlier event like it.
  std::optional<Loop> through(std::size_t pivot, std::size_t shortest_period) {
    std::optional<Loop> best;
    std::size_t tried = 0;
    for (std::size_t period = shortest_period; period <= pivot && tried < most_periods; ++period) {
      if (!repeats_at(pivot, period)) continue;
      ++tried;
      std::size_t first = pivot;
      std::size_t last = pivot;
      while (first > period && repeats_at(first - 1, period)) --first;
      while (last + 1 < events_.size() && repeats_at(last + 1, period)) ++last;
      const std::size_t repeats = (last + 1 - first) / period + 1;
      const Loop loop{last + 1 - repeats * period, period, repeats};
      if (repeats >= fewest_repeats_ && (!best || loop.length() > best->length())) best = loop;
    }
    return best;
  }

 private:
  bool repeats_at(std::size_t i, std::size_t period) {
    return ++steps_ < most_steps && events_[i].operation == events_[i - period].operation;
  }

  std::span<const Event> events_;
  std::size_t fewest_repeats_;
  std::size_t steps_ = 0;
};

}  // namespace

std::optional<Loop> last_loop(std::span<const Event> events,
                              const std::function<bool(const Event&)>& is_wanted,
                              std::size_t fewest_repeats) {
  LoopSearch search(events, fewest_repeats);
  std::size_t pivots = 0;
  for (std::size_t pivot = events.size(); pivot-- > 0 && pivots < most_pivots;) {
    if (!is_wanted(events[pivot])) continue;
    ++pivots;
    const std::optional<Loop> loop = search.through(pivot, 1);
    if (!loop) continue;
    // A harness may run one more iteration afterwards, to check its result. A loop within that is not the
    // one.
    for (std::size_t earlier = loop->begin; earlier-- > 0;) {
      if (events[earlier].operation == events[pivot].operation)
        return search.through(earlier, loop->length()).value_or(*loop);
    }
    return loop;
  }
  return std::nullopt;
}

}  // namespace benchgate::trace
