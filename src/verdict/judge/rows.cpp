#include "verdict/judge/rows.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "core/util/units.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

/// The verdict of a row that lacks a result on one side.
std::optional<Verdict> verdict_from_status(const Sides<std::optional<Status>>& status) {
  if (!status.current) return Verdict::removed;
  if (status.current == Status::failed) return Verdict::failed;
  if (status.current == Status::skipped) return Verdict::skipped;
  if (status.previous != Status::ok) return Verdict::added;
  return std::nullopt;
}

std::string status_note(const Pairing& pairing, const Sides<std::optional<Status>>& status) {
  const auto& [previous, current] = pairing.observed;
  if (current != nullptr && status.current != Status::ok) return current->message;
  if (current != nullptr && current->failures > 0) {
    return fmt::format("failed {} on the current side and {} on the previous: {}",
                       counted(std::size_t(current->failures), "time"),
                       previous != nullptr ? previous->failures : 0, current->message);
  }
  if (previous == nullptr || previous->status == Status::ok) return {};
  return fmt::format("previously {}{}{}", name_of(previous->status), previous->message.empty() ? "" : ": ",
                     previous->message);
}

bool is_constant(const Observed& observed) {
  return observed.present().size() > 1 &&
         std::ranges::min(observed.repetitions) == std::ranges::max(observed.repetitions);
}

/// Zero and negative values have no ratio. A time like that is a broken timer, but a count or a rate may be
/// real. It has changed if the two sides lie further apart than either one varies.
void judge_without_ratio(Draft& draft, bool is_time) {
  Row& row = draft.row;
  const double rise = *row.value.current - *row.value.previous;
  if (!is_time && std::abs(rise) <= row.threshold * std::abs(*row.value.previous)) {
    row.verdict = Verdict::unchanged;
    return;
  }
  row.note = "no ratio, since a value is zero or negative";
  const bool worse = (rise > 0) == (row.metric.better == Better::lower);
  const auto range_of = [&](Side side) {
    std::ranges::minmax_result<double> found{*row.value[side], *row.value[side]};
    // These pass over the NaN of a round that failed.
    for (const double value : row.samples[side])
      found = {std::fmin(found.min, value), std::fmax(found.max, value)};
    return found;
  };
  const Sides<std::ranges::minmax_result<double>> range{range_of(Side::previous), range_of(Side::current)};
  const double gap = std::max(range.current.min - range.previous.max, range.previous.min - range.current.max);
  if (!is_time &&
      gap > std::max(range.previous.max - range.previous.min, range.current.max - range.current.min)) {
    row.verdict = worse ? Verdict::regressed : Verdict::improved;
  } else {
    row.unresolved = rise != 0 && (worse || is_time);
  }
}

/// Failures count against the current side only if chance is a poor excuse. Eight that could each have fallen
/// on either side all fall on one about once in 256 times. A few files that were measured elsewhere cannot
/// wait for that.
bool fails_consistently(const Observed& current, const Observed* previous, Basis basis) {
  const int before = previous != nullptr ? previous->failures : 0;
  if (current.has_crashed || current.values.empty()) return true;
  return basis == Basis::paired ? current.failures >= 8 + 3 * before : before == 0;
}

std::optional<Status> status_of(const Pairing& pairing, Side side, Basis basis) {
  const auto& [previous, current] = pairing.observed;
  const Observed* observed = pairing.observed[side];
  if (observed == nullptr) return std::nullopt;
  if (observed->status != Status::failed) return observed->status;
  const bool current_fails = current != nullptr && current->status == Status::failed &&
                             fails_consistently(*current, previous, basis);
  if (side == Side::current) return current_fails ? Status::failed : Status::ok;
  // A baseline that failed only now and then still has its other rounds, but is no proof that the benchmark
  // used to work.
  return previous->values.empty() ||
                 (current_fails && !current->has_crashed && current->failures < 8 + 3 * previous->failures)
             ? Status::failed
             : Status::ok;
}

std::ptrdiff_t count_zeros(const std::vector<double>& values) {
  return std::ranges::count_if(values, [](double value) { return value <= 0; });
}

double tick_margin(const Pairing& pairing, const Row& row) {
  std::vector<double> times = pairing.observed.previous->repetitions;
  const auto& current = pairing.observed.current->repetitions;
  times.insert(times.end(), current.begin(), current.end());
  // A hair more than a tick, so that rounding cannot make a change of one tick significant.
  return std::log1p(1.001 * stats::timer_tick(times) / std::min(*row.value.previous, *row.value.current));
}

/// Beyond this range a ratio or its bounds could overflow.
bool has_logarithm(double value) {
  return value > 1e-100 && value < 1e100;
}

}  // namespace

Draft draft_row(const Pairing& pairing, Basis basis, const Policy& policy) {
  const auto& [previous, current] = pairing.observed;
  const Observed& shown =
      current != nullptr && (previous == nullptr || !current->values.empty()) ? *current : *previous;
  // A renamed benchmark keeps the stricter of its two names' rules, so that a rename cannot loosen a gate.
  Draft draft{.gate = policy.gate_for(pairing.id)};
  if (!pairing.previous_name.empty()) {
    const Gate old_gate = policy.gate_for({pairing.id.suite, pairing.previous_name, pairing.id.metric});
    draft.gate = {std::min(draft.gate.threshold, old_gate.threshold),
                  std::min(draft.gate.unpaired_threshold, old_gate.unpaired_threshold),
                  std::min(draft.gate.fail_at, old_gate.fail_at), draft.gate.enabled || old_gate.enabled};
  }
  Row& row = draft.row;
  row = {.id = pairing.id,
         .previous_name = pairing.previous_name,
         .basis = basis,
         .metric = shown.metric,
         .threshold = draft.gate.threshold,
         .gated = draft.gate.enabled,
         .axes = shown.axes,
         .same_identity = pairing.same_identity};

  for (const Side side : both_sides) {
    const Observed* observed = pairing.observed[side];
    if (observed == nullptr) continue;
    row.status[side] = status_of(pairing, side, basis);
    const auto factor = conversion_factor(observed->metric.unit(), row.metric.unit());
    if (row.status[side] != Status::ok || !factor) continue;
    for (const double value : observed->values) row.samples[side].push_back(*factor * value);
    const auto present = observed->present();
    if (present.size() == 1 && observed->deviation && has_logarithm(observed->reported)) {
      row.noise[side] = std::min(std::abs(*observed->deviation / observed->reported), 1e100);
    }
    row.value[side] = *factor * (present.size() == 1 ? observed->reported : stats::median(present));
  }

  row.note = status_note(pairing, row.status);

  if (const auto verdict = verdict_from_status(row.status)) {
    row.verdict = *verdict;
  } else if (!row.value.previous) {
    row.note = fmt::format("no ratio, since the unit changed from {} to {}", previous->metric.unit(),
                           row.metric.unit());
    row.unresolved = true;
  } else {
    if (previous->metric.better != row.metric.better) {
      row.metric.better = previous->metric.better;
      row.note = fmt::format("the sides disagree on which way is better; the previous one says {}",
                             name_of(row.metric.better));
    }
    const bool is_time = row.metric.is_time();
    draft.exact = !is_time && is_constant(*previous) && is_constant(*current);
    draft.comparable = has_logarithm(*row.value.previous) && has_logarithm(*row.value.current);
    draft.fails_sometimes = current->failures > 0 && previous->failures == 0;
    draft.stalls_sometimes = row.metric.better == Better::higher && count_zeros(row.samples.current) > 0 &&
                             count_zeros(row.samples.previous) == 0;
    if (!draft.comparable) judge_without_ratio(draft, is_time);
    if (draft.comparable && is_time) draft.tick_margin = tick_margin(pairing, row);
    for (const Side side : both_sides) {
      for (double& sample : row.samples[side]) {
        if (draft.comparable && !has_logarithm(sample)) sample = std::nan("");
      }
    }
  }
  return draft;
}

void set_interval(Row& row, double low, double high, double alpha) {
  // Keeps the bounds finite when there is next to no evidence.
  constexpr double widest = 500;
  row.ratio = *row.value.current / *row.value.previous;
  row.interval = {std::min(*row.ratio, std::exp(std::max(low, -widest))),
                  std::max(*row.ratio, std::exp(std::min(high, widest))), 1 - alpha};
}

bool beyond(double ratio, double threshold) {
  // A change of exactly the threshold is not beyond it, however it was rounded.
  return std::abs(std::log(ratio)) > std::log1p(threshold) + 1e-12;
}

void mark_changed(Draft& draft) {
  Row& row = draft.row;
  const bool worse = (*row.ratio > 1) == (row.metric.better == Better::lower);
  row.verdict = worse ? Verdict::regressed : Verdict::improved;
  if (worse && !beyond(*row.ratio, draft.gate.fail_at)) row.gated = false;
}

bool call_change(Draft& draft) {
  const Row& row = draft.row;
  const bool excludes_one = !row.interval || row.interval->low > 1 || row.interval->high < 1;
  if (!excludes_one || !beyond(*row.ratio, row.threshold)) return false;
  mark_changed(draft);
  return true;
}

void mark_if_unresolved(Draft& draft) {
  Row& row = draft.row;
  row.unresolved =
      row.verdict == Verdict::inconclusive && row.worst_case().value_or(INFINITY) > 1 + draft.gate.bound();
}

void give_unpaired_verdict(Draft& draft, bool is_calm, const std::function<void()>& set_undecided_interval) {
  Row& row = draft.row;
  const Interval adjusted = row.interval.value();
  row.verdict = is_calm && !beyond(*row.ratio, std::max(noticeable_change, row.threshold))
                    ? Verdict::unchanged
                    : Verdict::inconclusive;
  if (row.verdict == Verdict::unchanged && *row.worst_case() <= 1 + draft.gate.bound()) return;
  set_undecided_interval();
  if (*row.worst_case() > 1 + draft.gate.bound()) row.verdict = Verdict::inconclusive;
  mark_if_unresolved(draft);
  // An interval must never show a change that the verdict does not.
  if (row.interval->low > 1) row.interval->low = std::min(row.interval->low, adjusted.low);
  if (row.interval->high < 1) row.interval->high = std::max(row.interval->high, adjusted.high);
}

void judge_by_threshold(Draft& draft) {
  Row& row = draft.row;
  row.basis = Basis::threshold;
  row.threshold = draft.gate.unpaired_threshold;
  row.ratio = *row.value.current / *row.value.previous;
  const bool within_a_tick = std::abs(std::log(*row.ratio)) <= draft.tick_margin;
  if (!within_a_tick && call_change(draft)) return;
  if (within_a_tick && beyond(*row.ratio, row.threshold) && row.note.empty())
    row.note = "it may be one tick of the clock";
  const double small = std::max(noticeable_change, draft.gate.threshold);
  row.verdict =
      beyond(*row.ratio, std::min(small, row.threshold)) ? Verdict::inconclusive : Verdict::unchanged;
}

}  // namespace benchgate
