#include "verdict/judge/draft.hpp"

#include <algorithm>
#include <cmath>

#include "core/util/units.hpp"
#include "verdict/judge/decide.hpp"
#include "verdict/judge/output_tolerance.hpp"
#include "verdict/judge/row_note.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

/// Four that could each have fallen on either side all fall on the current one once in 16 times.
constexpr int fewest_telling_stalls = 4;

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

/// A renamed benchmark keeps the stricter of its two names' rules, so that a rename cannot loosen a gate.
Gate gate_of(const Pairing& pairing, bool is_detail, const Policy& policy) {
  Gate gate = policy.gate_for(pairing.id, is_detail);
  if (pairing.previous_name.empty()) return gate;
  const Gate old = policy.gate_for({pairing.id.suite, pairing.previous_name, pairing.id.metric}, is_detail);
  gate.threshold = std::min(gate.threshold, old.threshold);
  gate.unpaired_threshold = std::min(gate.unpaired_threshold, old.unpaired_threshold);
  gate.fail_at = std::min(gate.fail_at, old.fail_at);
  gate.enabled = gate.enabled || old.enabled;
  return gate;
}

/// Beyond this range a ratio or its bounds could overflow.
bool has_logarithm(double value) {
  return value > 1e-100 && value < 1e100;
}

void add_side(Draft& draft, Side side, const Observed& observed) {
  Evidence& evidence = draft.evidence;
  draft.failures[side] = observed.failures;
  draft.message[side] = observed.message;
  const auto factor = conversion_factor(observed.metric.unit(), evidence.metric.unit());
  if (evidence.status[side] != Status::ok || !factor) return;
  for (const double value : observed.values) draft.samples[side].push_back(*factor * value);
  for (const double mean : observed.means) draft.means[side].push_back(*factor * mean);
  const auto present = observed.present();
  if (present.size() == 1 && observed.deviation && has_logarithm(observed.reported))
    draft.noise[side] = std::min(std::abs(*observed.deviation / observed.reported), 1e100);
  evidence.value[side] = *factor * (present.size() == 1 ? observed.reported : stats::median(present));
}

/// Zero and negative values have no ratio. A time like that is a broken timer, but a count or a rate may be
/// real. It has changed if the two sides lie further apart than either one varies.
void weigh_without_ratio(Draft& draft) {
  Evidence& evidence = draft.evidence;
  const double rise = std::abs(*evidence.value.current - *evidence.value.previous);
  if (evidence.metric.is_time()) {
    evidence.remark = Reason::no_ratio;
    evidence.can_clear = rise == 0;
    return;
  }
  if (rise <= draft.gate.threshold * std::abs(*evidence.value.previous)) return;
  const auto range_of = [&](Side side) {
    std::ranges::minmax_result<double> found{*evidence.value[side], *evidence.value[side]};
    // These pass over the NaN of a round that failed.
    for (const double value : draft.samples[side])
      found = {std::fmin(found.min, value), std::fmax(found.max, value)};
    return found;
  };
  const Sides<std::ranges::minmax_result<double>> range{range_of(Side::previous), range_of(Side::current)};
  const double gap = std::max(range.current.min - range.previous.max, range.previous.min - range.current.max);
  evidence.remark = Reason::no_ratio;
  evidence.is_established =
      gap > std::max(range.previous.max - range.previous.min, range.current.max - range.current.min);
  evidence.is_beyond_noise = gap > 0 || draft.stalls >= fewest_telling_stalls;
}

/// In nanoseconds. On an H200, each process reads all of its short kernels up to about this much apart from
/// another's, however many samples it takes.
constexpr double gpu_clock_error = 250;

int count_zeros(const std::vector<double>& values) {
  return int(std::ranges::count_if(values, [](double value) { return value <= 0; }));
}

double clock_tick(const Sides<const Observed*>& observed) {
  std::vector<double> times = observed.previous->repetitions;
  times.insert(times.end(), observed.current->repetitions.begin(), observed.current->repetitions.end());
  const double tick = stats::timer_tick(times);
  // A clock that ticked so coarsely could not have shown the noise that the files state. The values are then
  // just round numbers, though still no finer than the nanoseconds that they were printed in.
  const auto is_finer = [&](const Observed* side) {
    return side->states_deviation && side->deviation > 0 && side->deviation < tick / 4;
  };
  return is_finer(observed.previous) && is_finer(observed.current) ? std::min(tick, 1.0) : tick;
}

double tick_margin(const Sides<const Observed*>& observed, const Evidence& evidence) {
  double step = evidence.metric.is_time() ? clock_tick(observed) : 0;
  for (const Observed* side : {observed.previous, observed.current}) {
    const double factor = conversion_factor(side->metric.unit(), evidence.metric.unit()).value_or(0);
    step = std::max(step, factor * side->last_digit);
  }
  // A hair more than a tick, so that rounding cannot make a change of one tick significant.
  return std::log1p(1.001 * step / std::min(*evidence.value.previous, *evidence.value.current));
}

void compare_sides(Draft& draft, const Sides<const Observed*>& observed) {
  Evidence& evidence = draft.evidence;
  if (observed.previous->metric.better != evidence.metric.better) {
    evidence.metric.better = observed.previous->metric.better;
    evidence.remark = Reason::direction_differs;
  }
  // A change cannot excuse itself by making the launching slow.
  evidence.is_launch_bound = observed.previous->launch_bound_votes >= 0;
  if (evidence.is_launch_bound) evidence.remark = Reason::launch_bound;
  const auto is_constant = [](const Observed* side) { return side->present().size() > 1 && !side->varies(); };
  draft.is_constant = is_constant(observed.previous) && is_constant(observed.current);
  if (evidence.metric.better == Better::higher && count_zeros(draft.samples.previous) == 0)
    draft.stalls = count_zeros(draft.samples.current);
  evidence.has_ratio = has_logarithm(*evidence.value.previous) && has_logarithm(*evidence.value.current);
  if (!evidence.has_ratio) return weigh_without_ratio(draft);

  if (draft.id.metric == gpu_time_metric)
    draft.gate.threshold = std::max(draft.gate.threshold, gpu_clock_error / *evidence.value.previous);
  draft.tick_margin = tick_margin(observed, evidence);
  for (const Side side : both_sides) {
    for (double& sample : draft.samples[side]) {
      if (!has_logarithm(sample)) sample = std::nan("");
    }
  }
}

}  // namespace

Draft draft_row(const Pairing& pairing, Basis basis, const Policy& policy) {
  const auto& [previous, current] = pairing.observed;
  const Observed& shown =
      current != nullptr && (previous == nullptr || !current->values.empty()) ? *current : *previous;
  // By its name, since stored and uploaded results do not say so.
  const bool is_detail = shown.is_detail || pairing.id.metric == peak_memory_metric;
  Draft draft{.id = pairing.id,
              .previous_name = pairing.previous_name,
              .same_identity = pairing.same_identity,
              .axes = shown.axes,
              .gate = gate_of(pairing, is_detail, policy),
              .evidence = {.metric = shown.metric, .basis = basis}};
  Evidence& evidence = draft.evidence;
  evidence.is_detail = is_detail && !draft.gate.enabled;
  for (const Side side : both_sides) {
    evidence.status[side] = status_of(pairing, side, basis);
    if (pairing.observed[side] != nullptr) add_side(draft, side, *pairing.observed[side]);
  }
  if (evidence.status.previous != Status::ok || evidence.status.current != Status::ok) return draft;
  if (previous->outputs) {
    draft.outputs = std::make_shared<Outputs>(judge_outputs(*previous->outputs, draft.gate.tolerance));
    if (draft.outputs->state == OutputState::different) evidence.refusal = Reason::outputs_differ;
  }
  if (evidence.value.previous) {
    compare_sides(draft, pairing.observed);
  } else {
    draft.previous_unit = previous->metric.unit();
    evidence.remark = Reason::unit_changed;
    evidence.can_clear = false;
  }
  return draft;
}

Row finish_row(Draft draft) {
  Evidence& evidence = draft.evidence;
  if (draft.stalls > 0 && evidence.has_ratio) {
    evidence.doubt = Reason::fell_to_zero;
    evidence.is_beyond_noise = draft.stalls >= fewest_telling_stalls;
  }
  // So that the reader knows that more rounds would not help.
  if (evidence.has_ratio && evidence.remark == Reason::none && beyond(evidence.ratio(), draft.gate.bound()) &&
      std::abs(std::log(evidence.ratio())) <= draft.tick_margin && !draft.gate.alert_lines)
    evidence.remark = Reason::one_tick;
  const Judgement judgement = decide(evidence, draft.gate);
  std::string note = row_note(draft, judgement);
  return {.id = std::move(draft.id),
          .previous_name = std::move(draft.previous_name),
          .verdict = judgement.verdict,
          .basis = judgement.basis,
          .metric = std::move(evidence.metric),
          .status = evidence.status,
          .value = evidence.value,
          .ratio = evidence.has_ratio ? std::optional(evidence.ratio()) : std::nullopt,
          .interval = judgement.interval,
          .threshold = judgement.threshold,
          .gated = judgement.gated,
          .samples = std::move(draft.samples),
          .reason = judgement.reason,
          .note = std::move(note),
          .looks_changed = judgement.looks_changed,
          .unresolved = judgement.unresolved,
          .suspected = judgement.suspected,
          .axes = std::move(draft.axes),
          .noise = draft.noise,
          .same_identity = draft.same_identity,
          .outputs = std::move(draft.outputs),
          .is_detail = evidence.is_detail};
}

std::vector<Row> finish_rows(std::vector<Draft> drafts) {
  std::vector<Row> rows;
  rows.reserve(drafts.size());
  for (Draft& draft : drafts) rows.push_back(finish_row(std::move(draft)));
  return rows;
}

}  // namespace benchgate
