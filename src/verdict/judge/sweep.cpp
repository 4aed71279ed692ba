#include "verdict/judge/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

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

bool states_noise(const Row& row) {
  return row.noise.previous && row.noise.current;
}

/// Numbers each axis value of a sweep, and each pair of them.
class GroupNumbers {
 public:
  std::vector<std::size_t> of(const Row& row) {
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

void judge_sweep_row(Draft& draft, double change, const stats::SweepEstimate& estimate,
                     const SweepLevels& levels) {
  Row& row = draft.row;
  const double residual = change - estimate.shift;
  const auto set_margin = [&](double margin, double alpha) {
    margin = std::max(margin, draft.tick_margin);
    set_interval(row, std::min(change, residual) - margin, std::max(change, residual) + margin, alpha);
  };
  row.basis = Basis::sweep;
  const double part = estimate.shared_change ? residual / *estimate.shared_change : 0;
  if (part > 0.5) {
    set_margin(member_deviations * estimate.scatter, member_alpha);
    if (call_change(draft)) return;
  }
  // Among benchmarks that are not alike, a quiet one's own stated noise is the better guide.
  const double own =
      states_noise(row)
          ? stats::single_process_change(change, *row.noise.previous, *row.noise.current).margin(levels.alpha)
          : INFINITY;
  set_margin(std::max(stats::process_luck, std::min(own, estimate.lone_margin(levels.lone))), levels.alpha);
  if (call_change(draft)) return;

  const double explained =
      std::max({explained_deviations * estimate.scatter, std::log1p(row.threshold), draft.tick_margin});
  const bool may_share = estimate.shared_change && std::abs(residual - *estimate.shared_change) <=
                                                       explained_deviations * estimate.scatter;
  // A shift near the limit of luck may as well be a change.
  const bool is_calm =
      std::abs(residual) <= explained &&
      std::abs(estimate.shift) <= std::max(std::log1p(row.threshold), stats::process_luck * 0.75);
  give_unpaired_verdict(draft, is_calm && !may_share,
                        [&] { set_margin(estimate.lone_margin(levels.undecided), stats::undecided_alpha); });
}

void judge_one_sweep(const std::vector<Draft*>& drafts, double alpha, const SweepLevels& levels) {
  GroupNumbers numbers;
  std::vector<stats::SweepPoint> points;
  points.reserve(drafts.size());
  double threshold = INFINITY;
  for (const Draft* draft : drafts) {
    const Row& row = draft->row;
    points.push_back({std::log(*row.value.previous), std::log(*row.value.current / *row.value.previous),
                      std::max(row.noise.previous.value_or(0), row.noise.current.value_or(0)),
                      numbers.of(row)});
    threshold = std::min(threshold, row.threshold);
  }
  const auto estimates = stats::estimate_sweep(points, std::log1p(threshold), alpha);
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    Draft& draft = *drafts[i];
    // Bare numbers may come from two machines, so only the threshold judges a shift of them all, or one
    // beyond it.
    const bool keeps_threshold =
        !states_noise(draft.row) &&
        (estimates[i].shared_by_all || beyond(std::exp(points[i].change), draft.gate.unpaired_threshold));
    if (!keeps_threshold) judge_sweep_row(draft, points[i].change, estimates[i], levels);
  }
}

}  // namespace

void judge_by_sweep(std::span<Draft* const> drafts, double alpha, double row_alpha) {
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, std::vector<Draft*>> kinds;
  for (Draft* draft : drafts) {
    const Row& row = draft->row;
    // Unrelated bare numbers say nothing about each other.
    if (states_noise(row) || !row.axes.empty())
      kinds[{row.id.suite, row.id.metric, row.metric.unit()}].push_back(draft);
  }
  std::erase_if(kinds, [](const auto& kind) { return kind.second.size() < stats::smallest_sweep; });
  if (kinds.empty()) return;
  const SweepLevels levels{row_alpha, stats::lone_critical_value(row_alpha),
                           stats::lone_critical_value(stats::undecided_alpha)};
  for (const auto& [kind, members] : kinds) judge_one_sweep(members, alpha / double(kinds.size()), levels);
}

}  // namespace benchgate
