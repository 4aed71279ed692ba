#include "verdict/stats/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "verdict/stats/distributions.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate::stats {
namespace {

using Places = std::vector<std::size_t>;

/// Enough for a steady median, and few enough that their durations are alike.
constexpr std::size_t neighbours = 40;
/// A smaller group shows little that its single rows do not.
constexpr std::size_t smallest_group = 6;
/// A group's benchmarks run one after another and share their moment's luck, so more of them count for no
/// more than this.
constexpr double most_independent = 16;
/// Normal values' median distance from their median, in standard deviations.
constexpr double median_distance = 0.6745;

/// Keeps a standardised change finite where the neighbours do not scatter at all.
constexpr double least_scatter = 0.001;

template <typename Value>
double quantile_over(std::span<const std::size_t> places, double share, Value value) {
  std::vector<double> values(places.size());
  std::ranges::transform(places, values.begin(), value);
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * double(values.size()));
  std::ranges::nth_element(values, place);
  return *place;
}

template <typename Value>
double median_over(std::span<const std::size_t> places, Value value) {
  return quantile_over(places, 0.5, value);
}

class SweepFit {
 public:
  SweepFit(std::span<const SweepPoint> points, double threshold)
      : points_(points), threshold_(threshold), estimates_(points.size()), by_level_(points.size()) {
    std::iota(by_level_.begin(), by_level_.end(), 0);
    std::ranges::stable_sort(by_level_, {}, [&](std::size_t i) { return points[i].level; });
  }

  std::vector<SweepEstimate> run(double alpha) && {
    fit_neighbourhoods();
    // What the groups explain no longer passes for scatter, which may bring a smaller group to light.
    constexpr int most_passes = 3;
    for (int pass = 0; pass < most_passes && find_groups(alpha / most_passes); ++pass) fit_neighbourhoods();
    return std::move(estimates_);
  }

 private:
  bool follows_group(std::size_t i) const {
    const SweepEstimate& estimate = estimates_[i];
    return estimate.shared_change && !estimate.shared_by_all && residual(i) / *estimate.shared_change > 0.5;
  }

  double residual(std::size_t i) const { return points_[i].change - estimates_[i].shift; }

  void fit_neighbourhoods() {
    const std::size_t bins = std::max<std::size_t>(1, points_.size() / neighbours);
    for (std::size_t bin = 0; bin < bins; ++bin) {
      const std::size_t first = bin * points_.size() / bins;
      fit(std::span(by_level_).subspan(first, (bin + 1) * points_.size() / bins - first));
    }
  }

  void fit(std::span<const std::size_t> bin) {
    const auto change = [&](std::size_t i) {
      return points_[i].change - (follows_group(i) ? *estimates_[i].shared_change : 0);
    };
    // Half of a sweep may have changed, so the luck is read from those that can be luck alone.
    Places lucky;
    std::ranges::copy_if(bin, std::back_inserter(lucky),
                         [&](std::size_t i) { return std::abs(change(i)) <= process_luck; });
    const double centre = median_over(bin, change);
    const auto distance = [&](std::size_t i) { return std::abs(change(i) - centre); };
    const double spread = median_over(bin, distance) / median_distance;
    // Where half have changed, the median distance is that change, but the quartile is still noise.
    const double noise = std::min(spread, quantile_over(bin, 0.25, distance) / critical_z(0.75));
    const bool all_changed =
        std::abs(centre) > process_luck &&
        (4 * lucky.size() < bin.size() || std::abs(median_over(lucky, change) - centre) < 2 * noise);
    const bool is_divided = std::abs(centre) > process_luck && !all_changed;
    const double shift = all_changed ? 0 : is_divided ? median_over(lucky, change) : centre;
    const double usual_noise = median_over(bin, [&](std::size_t i) { return points_[i].noise; });
    for (const std::size_t i : bin) {
      SweepEstimate& estimate = estimates_[i];
      estimate.shift = shift;
      // One slow sample moves a mean, but then the stated noise stands out too.
      estimate.scatter = std::max(least_scatter, spread) *
                         (usual_noise > 0 ? std::max(1.0, points_[i].noise / usual_noise) : 1);
      estimate.neighbours_scatter = std::max(least_scatter, spread);
      estimate.excess_noise =
          std::sqrt(std::max(0.0, std::pow(points_[i].noise, 2) - std::pow(usual_noise, 2)));
      if (all_changed && !estimate.shared_change) {
        estimate.shared_change = centre;
        estimate.shared_by_all = true;
      }
    }
  }

  /// How many standard errors a group's median lies from no change. Zero if it is too small a change or
  /// group.
  double evidence(const Places& group) const {
    if (group.size() < smallest_group) return 0;
    const double effect = median_over(group, [&](std::size_t i) { return residual(i); });
    const double change = median_over(group, [&](std::size_t i) { return points_[i].change; });
    if (std::abs(effect) <= threshold_ || change * effect <= 0 || std::abs(change) <= threshold_) return 0;
    // Where much of the sweep changed, the neighbours' scatter holds that change too, and the group's own
    // does not.
    const double own =
        median_over(group, [&](std::size_t i) { return std::abs(residual(i) - effect); }) / median_distance;
    const double cap = double(group.size()) >= most_independent ? std::max(least_scatter, own) : INFINITY;
    const double standardised =
        median_over(group, [&](std::size_t i) { return residual(i) / std::min(cap, estimates_[i].scatter); });
    constexpr double median_inefficiency = 1.2533;  // sqrt(pi / 2)
    return std::abs(standardised) * std::sqrt(std::min(most_independent, double(group.size()))) /
           median_inefficiency;
  }

  /// Returns whether it found one.
  bool find_groups(double alpha) {
    std::vector<Places> groups;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      for (const std::size_t group : points_[i].groups) {
        groups.resize(std::max(groups.size(), group + 1));
        if (!estimates_[i].shared_change) groups[group].push_back(i);
      }
    }
    std::erase_if(groups, [](const Places& group) { return group.size() < smallest_group; });
    if (groups.empty()) return false;
    const double critical = critical_z(alpha / double(groups.size()));
    // The largest first, so that one cause is found whole.
    std::ranges::stable_sort(groups, std::greater{}, &Places::size);
    bool found = false;
    for (Places& group : groups) {
      std::erase_if(group, [&](std::size_t i) { return estimates_[i].shared_change.has_value(); });
      if (evidence(group) <= critical) continue;
      const double effect = median_over(group, [&](std::size_t i) { return residual(i); });
      for (const std::size_t i : group) estimates_[i].shared_change = effect;
      found = true;
    }
    return found;
  }

  std::span<const SweepPoint> points_;
  double threshold_;
  std::vector<SweepEstimate> estimates_;
  Places by_level_;
};

}  // namespace

std::vector<SweepEstimate> estimate_sweep(std::span<const SweepPoint> points, double threshold,
                                          double alpha) {
  return SweepFit(points, threshold).run(alpha);
}

double SweepEstimate::lone_margin(double critical_value) const {
  // Stray samples cannot move a mean further from the median than one standard deviation.
  return std::hypot(critical_value * neighbours_scatter, excess_noise);
}

double lone_critical_value(double alpha) {
  // Single benchmarks stray much further than normal noise would. Five degrees of freedom is the usual model
  // of such tails.
  constexpr double heavy_tails = 5;
  return critical_t(alpha, heavy_tails);
}

}  // namespace benchgate::stats
