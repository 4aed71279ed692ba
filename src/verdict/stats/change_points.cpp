#include "verdict/stats/change_points.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "verdict/stats/distributions.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::stats {
namespace {

/// A slope needs more values than a level, or it would pass for a step.
constexpr std::size_t shortest_slope = 12;
/// The median of this many neighbours follows every level that lasts, and nothing shorter.
constexpr std::size_t level_window = 2 * shortest_level - 1;
/// A jump can be told from so few values before it, if it is large.
constexpr std::size_t shortest_start = 3;

/// A least-squares line, or level, over [begin, end).
struct Segment {
  std::size_t begin = 0;
  std::size_t end = 0;
  double first = 0;
  double last = 0;
  double cost = 0;
  bool sloped = false;
};

/// Fits any stretch of a series in constant time. Costs are squared errors in units of the noise.
class SegmentFitter {
 public:
  SegmentFitter(std::span<const double> series, double noise)
      // Stiffer than the textbook 2 ln n, since real noise has heavy tails and wanders.
      : variance_(noise * noise), penalty_(6 * std::log(double(series.size()))), origin_(series.front()) {
    for (std::size_t i = 0; i < series.size(); ++i) {
      const double y = series[i] - origin_;
      const auto [sum, squares, moment] = sums_.back();
      sums_.push_back({sum + y, squares + y * y, moment + double(i) * y});
    }
  }

  Segment level(std::size_t begin, std::size_t end) const {
    const double sum = sums_[end][0] - sums_[begin][0];
    const double mean = sum / double(end - begin);
    const double cost = (sums_[end][1] - sums_[begin][1] - sum * mean) / variance_ + penalty_;
    return {begin, end, origin_ + mean, origin_ + mean, cost, false};
  }

  /// A slope where that is cheaper than a level. It costs as much as a second level would, so that a step is
  /// never taken for a creep just because a creep is quicker to describe.
  Segment fit(std::size_t begin, std::size_t end) const {
    const Segment flat = level(begin, end);
    const auto count = double(end - begin);
    const double sum = sums_[end][0] - sums_[begin][0];
    const double covariance = sums_[end][2] - sums_[begin][2] - sum * double(begin + end - 1) / 2;
    const double slope = covariance / (count * (count * count - 1) / 12);
    const double saving = slope * covariance / variance_ - penalty_;
    if (end - begin < shortest_slope || saving <= 0) return flat;
    const double half_rise = slope * (count - 1) / 2;
    return {begin, end, flat.first - half_rise, flat.first + half_rise, flat.cost - saving, true};
  }

 private:
  double variance_;
  double penalty_;
  double origin_;
  std::vector<std::array<double, 3>> sums_{{0, 0, 0}};
};

/// The cheapest way to cut the series into levels and slopes.
std::vector<Segment> best_segments(std::span<const double> series, double noise) {
  const SegmentFitter fitter(series, noise);
  std::vector<double> total(series.size() + 1, INFINITY);
  std::vector<Segment> last(series.size() + 1);
  total[0] = 0;
  for (std::size_t end = shortest_level; end <= series.size(); ++end) {
    for (std::size_t begin = 0; begin + shortest_level <= end; ++begin) {
      const Segment segment = fitter.fit(begin, end);
      if (total[begin] + segment.cost >= total[end]) continue;
      total[end] = total[begin] + segment.cost;
      last[end] = segment;
    }
  }
  std::vector<Segment> segments;
  for (std::size_t end = series.size(); end > 0; end = last[end].begin) segments.push_back(last[end]);
  std::ranges::reverse(segments);
  return segments;
}

double noise_of(std::span<const double> series) {
  return std::max(neighbour_noise(series), 1e-4);
}

/// The level that holds at each index.
std::vector<double> running_medians(std::span<const double> series) {
  const std::size_t width = std::min(level_window, series.size());
  std::vector<double> levels(series.size());
  std::vector<double> near(width);
  for (std::size_t i = 0; i < series.size(); ++i) {
    const std::size_t begin = std::min(i - std::min(i, width / 2), series.size() - width);
    std::ranges::copy(series.subspan(begin, width), near.begin());
    std::ranges::nth_element(near, near.begin() + std::ssize(near) / 2);
    levels[i] = near[width / 2];
  }
  return levels;
}

/// How far each value lies beyond the levels around it. A spike beside a step moves the running median's own
/// step, so both levels count for a few values on either side.
std::vector<double> excursions(std::span<const double> series) {
  constexpr std::size_t reach = 3;
  const std::vector<double> levels = running_medians(series);
  std::vector<double> beyond(series.size());
  for (std::size_t i = 0; i < series.size(); ++i) {
    const std::size_t begin = i - std::min(i, reach);
    const auto [low, high] =
        std::ranges::minmax(std::span(levels).subspan(begin, std::min(i + reach + 1, levels.size()) - begin));
    beyond[i] = series[i] - std::clamp(series[i], low, high);
  }
  return beyond;
}

std::vector<double> without_spikes(std::span<const double> series, double noise) {
  std::vector<double> calm = excursions(series);
  for (std::size_t i = 0; i < series.size(); ++i)
    calm[i] = std::abs(calm[i]) > 3 * noise ? series[i] - calm[i] : series[i];
  return calm;
}

/// The index of the middle value in [begin, end), or of the later of the middle two.
std::size_t middle_of(std::span<const double> series, std::size_t begin, std::size_t end) {
  std::vector<std::size_t> order(end - begin);
  std::iota(order.begin(), order.end(), begin);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return series[i]; });
  return std::max(order[(order.size() - 1) / 2], order[order.size() / 2]);
}

Shift step_at(std::span<const double> series, std::size_t to) {
  return {to - 1, to, middle_of(series, to - std::min(to, shortest_level), to),
          middle_of(series, to, std::min(to + shortest_level, series.size()))};
}

/// The last few values of a series, which all lie far to one side of the level before them.
struct TrailingJump {
  std::size_t length = 0;
  /// The series has never strayed so far for so long and then come back.
  bool is_unusual = false;
};

/// The furthest that `length` neighbours all strayed from their level, in either direction.
double largest_spike(std::span<const double> series, std::size_t length) {
  const std::vector<double> beyond = excursions(series);
  double largest = 0;
  for (std::size_t i = 0; i + length <= beyond.size(); ++i) {
    const auto [low, high] = std::ranges::minmax(std::span(beyond).subspan(i, length));
    largest = std::max({largest, low, -high});
  }
  return largest;
}

TrailingJump trailing_jump(std::span<const double> series, double smallest) {
  // A handful of values says little about the noise, so a jump from them must be large by any measure.
  constexpr double plain_jump = 0.25;
  constexpr std::size_t recent_past = 100;
  for (std::size_t length = shortest_level - 1; length > 0; --length) {
    if (series.size() < length + shortest_start) continue;
    const auto past =
        series.first(series.size() - length).last(std::min(series.size() - length, recent_past));
    const double level = median(past.last(std::min(past.size(), level_window)));
    const auto [low, high] = std::ranges::minmax(series.last(length));
    const double jump = low > level ? low - level : std::min(high - level, 0.0);
    const double least =
        std::max({smallest, 5 * noise_of(past), past.size() < level_window ? plain_jump : 0});
    // If the value before them had come half of the way, the jump was earlier.
    if (std::abs(jump) <= least || (past.back() - level) / jump > 0.5) continue;
    return {length, std::abs(jump) > 1.5 * largest_spike(past, length)};
  }
  return {};
}

/// A rank test of whether the later values lie to one side of the earlier ones. Unlike the fit, it is
/// not fooled by a benchmark that flips between two speeds.
bool sides_differ(std::span<const double> before, std::span<const double> after) {
  double balance = 0;
  for (const double a : before) {
    for (const double b : after) balance += a < b ? 1 : a > b ? -1 : 0;
  }
  const auto pairs = double(before.size() * after.size());
  const double z = std::abs(balance) / std::sqrt(pairs * double(before.size() + after.size() + 1) / 3);
  return std::abs(balance) == pairs || z > critical_z(1e-4);
}

/// Those between the levels and slopes of the series from `first` on.
std::vector<Shift> lasting_shifts(std::span<const double> series, std::size_t first, double smallest) {
  const auto fitted = series.subspan(first);
  if (fitted.size() < 2 * shortest_level) return {};
  const double noise = noise_of(fitted);
  const auto segments = best_segments(without_spikes(fitted, noise), noise);

  // Enough for a rank test to be sure, and few enough that a slow drift does not enter.
  constexpr std::size_t rank_test_window = 30;
  const auto head = [&](const Segment& s, std::size_t most) {
    return fitted.subspan(s.begin, std::min(s.end - s.begin, most));
  };
  const auto tail = [&](const Segment& s, std::size_t most) {
    return fitted.first(s.end).last(std::min(s.end - s.begin, most));
  };
  std::vector<Shift> shifts;
  // The fit finds the place, but only the values there can say how large the change is.
  const auto add_if_seen = [&](const Shift& shift, double fitted_rise) {
    if (std::copysign(1.0, fitted_rise) * (series[shift.after] - series[shift.before]) > smallest)
      shifts.push_back(shift);
  };
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const Segment& segment = segments[i];
    const std::size_t begin = first + segment.begin;
    const std::size_t end = first + segment.end;
    if (i > 0) {
      const Segment& earlier = segments[i - 1];
      // The end of a fitted slope is less certain than a level, so a jump beside one must be plain to see.
      const double least = earlier.sloped || segment.sloped ? std::max(smallest, 3 * noise) : smallest;
      if (std::abs(segment.first - earlier.last) > least &&
          sides_differ(tail(earlier, earlier.sloped ? shortest_level : rank_test_window),
                       head(segment, segment.sloped ? shortest_level : rank_test_window)))
        add_if_seen(step_at(series, begin), segment.first - earlier.last);
    }
    const std::size_t third = std::min((segment.end - segment.begin) / 3, rank_test_window);
    if (std::abs(segment.last - segment.first) > smallest &&
        sides_differ(head(segment, third), tail(segment, third))) {
      add_if_seen({begin, end - 1, middle_of(series, begin, begin + shortest_level),
                   middle_of(series, end - shortest_level, end), true},
                  segment.last - segment.first);
    }
  }
  return shifts;
}

/// Each is a beginning and an end, and has at most half of the whole series' noise.
std::vector<std::pair<std::size_t, std::size_t>> steady_stretches(std::span<const double> series) {
  // A step and a spike beside it leave a place steady.
  constexpr std::size_t reach = 10;
  constexpr std::ptrdiff_t most_jumps = 3;
  constexpr std::size_t shortest_stretch = 3 * reach;
  const double noise = noise_of(series);
  std::vector<int> is_jump(series.size());
  for (std::size_t i = 1; i < series.size(); ++i)
    is_jump[i] = int(std::abs(series[i] - series[i - 1]) > noise);
  const auto is_steady = [&](std::size_t i) {
    const std::size_t begin = i - std::min(i, reach);
    return std::ranges::count(std::span(is_jump).subspan(begin, std::min(i + reach, series.size()) - begin),
                              1) <= most_jumps;
  };
  std::vector<std::pair<std::size_t, std::size_t>> stretches;
  for (std::size_t begin = 0, end = 0; end <= series.size(); ++end) {
    if (end < series.size() && is_steady(end)) continue;
    if (end - begin >= shortest_stretch && 2 * noise_of(series.subspan(begin, end - begin)) < noise)
      stretches.emplace_back(begin, end);
    begin = end + 1;
  }
  return stretches;
}

/// Noise before or after a steady stretch hides the steps within it from the fit of the whole series.
void add_steps_in_steady_stretches(std::span<const double> series, double smallest,
                                   std::vector<Shift>& shifts) {
  for (const auto& [begin, end] : steady_stretches(series)) {
    for (const Shift& step : lasting_shifts(series.first(end), begin, smallest)) {
      const auto is_known = [&](const Shift& known) {
        return step.to + shortest_level > known.from && step.from < known.to + shortest_level;
      };
      // The noisy part may reach a little way in.
      const bool is_inside = (begin == 0 || step.to >= begin + 2 * shortest_level) &&
                             (end == series.size() || step.to + 2 * shortest_level <= end);
      if (!step.gradual && is_inside && std::ranges::none_of(shifts, is_known)) shifts.push_back(step);
    }
  }
  std::ranges::stable_sort(shifts, {}, &Shift::to);
}

}  // namespace

std::vector<Shift> find_shifts(std::span<const double> series, double smallest) {
  // A jump near either end is taken off first, because the fit could describe it only as a slope.
  const TrailingJump latest = trailing_jump(series, smallest);
  const auto settled = series.first(series.size() - latest.length);
  const TrailingJump earliest = trailing_jump(std::vector(settled.rbegin(), settled.rend()), smallest);

  std::vector<Shift> shifts = lasting_shifts(settled, earliest.length, smallest);
  add_steps_in_steady_stretches(settled, smallest, shifts);
  const auto is_large = [&](const Shift& step) {
    return std::abs(series[step.after] - series[step.before]) > smallest;
  };
  if (earliest.is_unusual && earliest.length >= shortest_start &&
      settled.size() >= earliest.length + shortest_level) {
    if (const Shift step = step_at(settled, earliest.length); is_large(step))
      shifts.insert(shifts.begin(), step);
  }
  if (latest.is_unusual) {
    Shift step = step_at(series, settled.size());
    step.confirmed = false;
    if (is_large(step)) shifts.push_back(step);
  }
  return shifts;
}

}  // namespace benchgate::stats
