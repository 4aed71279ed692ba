#include "stats/change_points.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "stats/distributions.hpp"
#include "stats/robust.hpp"

namespace benchgate::stats {
namespace {

/// A level has lasted once it holds this many values; a slope needs more, or it would pass for a step.
constexpr std::size_t shortest_level = 5;
constexpr std::size_t shortest_slope = 12;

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

/// Replaces values that stray far from the levels on both sides of them.
std::vector<double> without_spikes(std::span<const double> series, double noise) {
  std::vector<double> calm(series.begin(), series.end());
  for (std::size_t i = 0; i < series.size(); ++i) {
    const auto earlier = series.first(i).last(std::min(i, shortest_level));
    const auto later = series.subspan(i + 1, std::min(series.size() - i - 1, shortest_level));
    const double before = median(earlier.size() < 3 ? later : earlier);
    const double after = median(later.size() < 3 ? earlier : later);
    const double nearest = std::clamp(series[i], std::min(before, after), std::max(before, after));
    if (std::abs(series[i] - nearest) > 3 * noise) calm[i] = nearest;
  }
  return calm;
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

}  // namespace

std::vector<Shift> find_shifts(std::span<const double> series, double smallest) {
  if (series.size() < 2 * shortest_level) return {};
  const double noise = std::max(neighbour_noise(series), 1e-4);
  const auto segments = best_segments(without_spikes(series, noise), noise);

  constexpr std::size_t witnesses = 30;
  const auto head = [&](const Segment& s, std::size_t most) {
    return series.subspan(s.begin, std::min(s.end - s.begin, most));
  };
  const auto tail = [&](const Segment& s, std::size_t most) {
    return series.first(s.end).last(std::min(s.end - s.begin, most));
  };
  std::vector<Shift> shifts;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const Segment& segment = segments[i];
    if (i > 0) {
      const Segment& earlier = segments[i - 1];
      // The end of a fitted slope is less certain than a level, so a jump beside one must be plain to see.
      const double least = earlier.sloped || segment.sloped ? std::max(smallest, 3 * noise) : smallest;
      if (std::abs(segment.first - earlier.last) > least &&
          sides_differ(tail(earlier, earlier.sloped ? shortest_level : witnesses),
                       head(segment, segment.sloped ? shortest_level : witnesses))) {
        shifts.push_back({segment.begin - 1, segment.begin, earlier.last, segment.first, false});
      }
    }
    const std::size_t third = std::min((segment.end - segment.begin) / 3, witnesses);
    if (std::abs(segment.last - segment.first) > smallest &&
        sides_differ(head(segment, third), tail(segment, third))) {
      shifts.push_back({segment.begin, segment.end - 1, segment.first, segment.last, true});
    }
  }
  return shifts;
}

}  // namespace benchgate::stats
