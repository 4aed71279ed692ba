#include "verdict/judge/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "verdict/judge/decide.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/sequential_test.hpp"
#include "verdict/stats/sweep.hpp"

namespace benchgate {
namespace {

/// Within a group that changed, a row needs only ordinary evidence that it changed too: two standard
/// deviations.
constexpr double member_deviations = 2;
constexpr double member_alpha = 0.05;
/// Normal noise stays within this many standard deviations in all but one of two thousand rows.
constexpr double explained_deviations = 3.5;

bool states_noise(const Draft& draft) {
  return draft.noise.previous && draft.noise.current;
}

/// Numbers each axis value of a sweep, and each pair of them.
class GroupNumbers {
 public:
  std::vector<std::size_t> of(const Draft& row) {
    // A tuning is seldom keyed on more than the first few axes, and pairs of many would be too many to test.
    constexpr std::size_t most_paired_axes = 6;
    const std::string sweep = sweep_name(row.id.name, row.axes);
    std::vector<std::size_t> groups;
    for (const auto& [axis, value] : row.axes)
      groups.push_back(number(singles_, sweep + '\0' + axis + '\0' + value));
    const std::size_t paired = std::min(groups.size(), most_paired_axes);
    for (std::size_t second = 1; second < paired; ++second) {
      for (std::size_t first = 0; first < second; ++first)
        groups.push_back(number(pairs_, groups[first] << 32U | groups[second]));
    }
    if (!row.axes.empty()) groups.push_back(number(singles_, sweep));
    return groups;
  }

 private:
  template <typename Key>
  std::size_t number(std::unordered_map<Key, std::size_t>& numbers, const Key& key) {
    return numbers.try_emplace(key, singles_.size() + pairs_.size()).first->second;
  }

  std::unordered_map<std::string, std::size_t> singles_;
  std::unordered_map<std::size_t, std::size_t> pairs_;
};

struct SweepLevels {
  double alpha = 0;
  double lone = 0;
  double undecided = 0;
};

void weigh_sweep_row(Draft& draft, double change, const stats::SweepEstimate& estimate,
                     const SweepLevels& levels) {
  Evidence& evidence = draft.evidence;
  const double residual = change - estimate.shift;
  const auto bounds_with = [&](double margin, double alpha) {
    margin = std::max(margin, draft.tick_margin);
    return Bounds{std::min(change, residual) - margin, std::max(change, residual) + margin, alpha};
  };
  // Among benchmarks that are not alike, a quiet one's own stated noise is the better guide.
  const double own = states_noise(draft)
                         ? stats::single_process_change(change, *draft.noise.previous, *draft.noise.current)
                               .margin(levels.alpha)
                         : INFINITY;
  const double lone_margin = std::max(stats::process_luck, std::min(own, estimate.lone_margin(levels.lone)));
  const Bounds as_member = bounds_with(member_deviations * estimate.scatter, member_alpha);
  const bool changed_with_group = estimate.shared_change && residual / *estimate.shared_change > 0.5 &&
                                  as_member.excludes_zero() && beyond(evidence.ratio(), draft.gate.threshold);
  evidence.basis = Basis::sweep;
  evidence.confirming = changed_with_group ? as_member : bounds_with(lone_margin, levels.alpha);
  evidence.plausible = bounds_with(estimate.lone_margin(levels.undecided), stats::undecided_alpha);

  const double scatter = explained_deviations * estimate.scatter;
  const bool may_share = estimate.shared_change && std::abs(residual - *estimate.shared_change) <= scatter;
  const double threshold = std::log1p(draft.gate.threshold);
  // A shift near the limit of luck may as well be a change.
  evidence.can_clear = !may_share &&
                       std::abs(residual) <= std::max({scatter, threshold, draft.tick_margin}) &&
                       std::abs(estimate.shift) <= std::max(threshold, stats::process_luck * 0.75);
  evidence.is_beyond_noise = evidence.metric.towards_worse(residual) >
                             std::max(std::min(own, scatter), std::log1p(stats::widest_speed_gap));
}

void weigh_one_sweep(const std::vector<Draft*>& drafts, double alpha, const SweepLevels& levels) {
  GroupNumbers numbers;
  std::vector<stats::SweepPoint> points;
  points.reserve(drafts.size());
  double threshold = INFINITY;
  for (const Draft* draft : drafts) {
    points.push_back({std::log(*draft->evidence.value.previous), std::log(draft->evidence.ratio()),
                      std::max(draft->noise.previous.value_or(0), draft->noise.current.value_or(0)),
                      numbers.of(*draft)});
    threshold = std::min(threshold, draft->gate.threshold);
  }
  const auto estimates = stats::estimate_sweep(points, std::log1p(threshold), alpha);
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    Draft& draft = *drafts[i];
    // Bare numbers may come from two machines, so only the threshold judges a shift of them all, or one
    // beyond it.
    const bool keeps_threshold =
        !states_noise(draft) &&
        (estimates[i].shared_by_all || beyond(std::exp(points[i].change), draft.gate.unpaired_threshold));
    if (!keeps_threshold) weigh_sweep_row(draft, points[i].change, estimates[i], levels);
  }
}

}  // namespace

void weigh_sweeps(std::span<Draft* const> drafts, double alpha, double row_alpha) {
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, std::vector<Draft*>> kinds;
  for (Draft* draft : drafts) {
    // Unrelated bare numbers say nothing about each other.
    if (states_noise(*draft) || !draft->axes.empty())
      kinds[{draft->id.suite, draft->id.metric, draft->evidence.metric.unit()}].push_back(draft);
  }
  std::erase_if(kinds, [](const auto& kind) { return kind.second.size() < stats::smallest_sweep; });
  if (kinds.empty()) return;
  const SweepLevels levels{row_alpha, stats::lone_critical_value(row_alpha),
                           stats::lone_critical_value(stats::undecided_alpha)};
  for (const auto& [kind, members] : kinds) weigh_one_sweep(members, alpha / double(kinds.size()), levels);
}

}  // namespace benchgate
