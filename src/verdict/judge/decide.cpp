#include "verdict/judge/decide.hpp"

#include <algorithm>
#include <cmath>

#include "verdict/judge/row_note.hpp"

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

/// Applies one gate to the evidence on a row that ran on both sides.
class Decision {
 public:
  Decision(const Evidence& evidence, const Gate& gate)
      : evidence_(evidence),
        gate_(gate),
        is_bare_(evidence.basis == Basis::threshold && evidence.has_ratio),
        threshold_(std::max(is_bare_ ? gate.unpaired_threshold : gate.threshold,
                            evidence.is_launch_bound ? large_slowdown : 0)),
        bound_(std::max(gate.bound(), threshold_)) {}

  Judgement make() const {
    Judgement judgement{.reason = evidence_.remark,
                        .basis = evidence_.basis,
                        .threshold = threshold_,
                        .gated = gate_.enabled};
    const bool would_change = shows_change();
    const bool has_doubt = evidence_.doubt != Reason::none;
    if (would_change && evidence_.objection != Reason::none) {
      leave_undecided(judgement, evidence_.objection);
    } else if (would_change && is_worse()) {
      call_regressed(judgement);
    } else if (would_change && !has_doubt) {
      const bool is_refused = evidence_.refusal != Reason::none;
      judgement.verdict = is_refused ? Verdict::inconclusive : Verdict::improved;
      if (is_refused) judgement.reason = evidence_.refusal;
      judgement.interval = interval_of_change();
    } else if (!has_doubt && is_cleared()) {
      judgement.verdict = Verdict::unchanged;
      judgement.interval = evidence_.clearing                   ? interval_of(evidence_.clearing)
                           : allows_large(evidence_.confirming) ? undecided_interval()
                                                                : interval_of(evidence_.confirming);
    } else {
      leave_undecided(judgement, has_doubt ? evidence_.doubt : evidence_.remark);
    }
    return judgement;
  }

 private:
  bool has_values() const { return evidence_.value.previous && evidence_.value.current; }

  bool is_worse() const {
    return has_values() &&
           evidence_.metric.towards_worse(*evidence_.value.current - *evidence_.value.previous) > 0;
  }

  bool looks_large() const {
    // A rate that stalls in some rounds has no finite cost, whatever the other rounds say.
    return evidence_.doubt == Reason::fell_to_zero ||
           (is_worse() && (!evidence_.has_ratio || beyond(evidence_.ratio(), bound_)));
  }

  bool allows_large(const std::optional<Bounds>& bounds) const {
    const Metric& metric = evidence_.metric;
    return bounds && std::max(metric.towards_worse(bounds->low), metric.towards_worse(bounds->high)) >
                         std::log1p(bound_);
  }

  bool shows_change() const {
    return evidence_.is_established || (evidence_.has_ratio && beyond(evidence_.ratio(), threshold_) &&
                                        (!evidence_.confirming || evidence_.confirming->excludes_zero()));
  }

  bool is_cleared() const {
    if (!evidence_.can_clear || !has_values()) return false;
    if (!evidence_.has_ratio) {
      // A time of zero is a broken timer, but a count or a rate of zero may be real.
      return !evidence_.metric.is_time() && std::abs(*evidence_.value.current - *evidence_.value.previous) <=
                                                threshold_ * std::abs(*evidence_.value.previous);
    }
    if (const auto& bounds = evidence_.clearing)
      return !beyond(std::exp(std::max(-bounds->low, bounds->high)), threshold_);
    const double small = std::max(noticeable_change, gate_.threshold);
    return !beyond(evidence_.ratio(), is_bare_ ? std::min(small, threshold_) : small) &&
           !(allows_large(evidence_.confirming) && allows_large(evidence_.plausible));
  }

  void call_regressed(Judgement& judgement) const {
    judgement.verdict = Verdict::regressed;
    judgement.interval = interval_of_change();
    const bool is_tolerated = evidence_.has_ratio && !beyond(evidence_.ratio(), gate_.fail_at);
    judgement.gated = gate_.enabled && !is_tolerated;
    judgement.unresolved = gate_.enabled && is_tolerated && allows_large(evidence_.plausible);
  }

  void leave_undecided(Judgement& judgement, Reason reason) const {
    judgement.verdict = Verdict::inconclusive;
    judgement.reason = reason;
    judgement.interval = undecided_interval();
    if (evidence_.is_detail) return;
    judgement.looks_changed = reason == Reason::too_few_rounds || reason == Reason::no_lasting_change ||
                              reason == Reason::step_has_not_lasted;
    judgement.unresolved =
        looks_large() || (evidence_.plausible ? allows_large(evidence_.plausible) : !evidence_.can_clear);
    judgement.suspected = looks_large() && evidence_.is_beyond_noise;
    if (evidence_.is_launch_bound) judgement.unresolved = judgement.suspected;
    if (evidence_.has_same_work && reason == Reason::none && !judgement.unresolved)
      judgement.reason = Reason::same_work;
  }

  std::optional<Interval> interval_of(const std::optional<Bounds>& bounds) const {
    if (!bounds || !evidence_.has_ratio) return std::nullopt;
    // Keeps the bounds finite when there is next to no evidence.
    constexpr double widest = 500;
    return Interval{std::min(evidence_.ratio(), std::exp(std::max(bounds->low, -widest))),
                    std::max(evidence_.ratio(), std::exp(std::min(bounds->high, widest))), 1 - bounds->alpha};
  }

  /// An interval that allows no change is not what established one.
  std::optional<Interval> interval_of_change() const {
    return evidence_.confirming && evidence_.confirming->excludes_zero() ? interval_of(evidence_.confirming)
                                                                         : std::nullopt;
  }

  /// It must never show a change that the verdict does not.
  std::optional<Interval> undecided_interval() const {
    std::optional<Bounds> bounds = evidence_.plausible;
    const Bounds wider = evidence_.confirming.value_or(Bounds{});
    if (bounds && bounds->low > 0) bounds->low = std::min(0.0, wider.low);
    if (bounds && bounds->high < 0) bounds->high = std::max(0.0, wider.high);
    return interval_of(bounds);
  }

  const Evidence& evidence_;
  const Gate& gate_;
  bool is_bare_;
  double threshold_;
  double bound_;
};

/// The user's lines give the verdict. `own` is what benchgate would have said.
Judgement by_alert_lines(const Evidence& evidence, const Gate& gate, double worsening, const Judgement& own) {
  const auto [alert, fail] = gate.alert_lines.value();
  const bool alerts = worsening > alert;
  Judgement judgement{.verdict = alerts                                 ? Verdict::regressed
                                 : 1 / worsening > std::max(1.0, alert) ? Verdict::improved
                                                                        : Verdict::unchanged,
                      .reason = evidence.remark,
                      .threshold = std::max(0.0, alert - 1),
                      .gated = gate.enabled && (!alerts || worsening > fail)};
  if (evidence.basis != Basis::history || !evidence.has_ratio) return judgement;
  judgement.reason = alerts == (own.verdict == Verdict::regressed) ? Reason::history_agrees
                     : alerts                                      ? Reason::history_sees_noise
                                                                   : Reason::below_alert_line;
  // So that it shows at the top, without failing anything.
  judgement.looks_changed = judgement.reason == Reason::below_alert_line;
  if (judgement.looks_changed) judgement.verdict = Verdict::inconclusive;
  return judgement;
}

}  // namespace

Judgement decide(const Evidence& evidence, const Gate& gate) {
  if (const auto verdict = verdict_from_status(evidence.status)) {
    return {.verdict = *verdict,
            .basis = evidence.basis,
            .threshold = gate.threshold,
            .gated = gate.enabled,
            .suspected = verdict == Verdict::skipped && evidence.status.previous == Status::ok};
  }
  const Judgement own = Decision(evidence, gate).make();
  const auto worsening = gate.alert_lines ? worsening_of(evidence.value, evidence.metric) : std::nullopt;
  return worsening ? by_alert_lines(evidence, gate, *worsening, own) : own;
}

Reason refusal_for(Work work) {
  if (work == Work::gone) return Reason::no_gpu_work;
  return work == Work::escapes_timer ? Reason::work_escapes_timer : Reason::none;
}

void refuse_gain(Row& row, Work work) {
  if (row.verdict != Verdict::improved || refusal_for(work) == Reason::none) return;
  row.verdict = Verdict::inconclusive;
  row.reason = refusal_for(work);
  row.note += (row.note.empty() ? "" : "; ") + refusal_note(row.reason);
}

bool beyond(double ratio, double threshold) {
  // A change of exactly the threshold is not beyond it, however it was rounded.
  return std::abs(std::log(ratio)) > std::log1p(threshold) + 1e-12;
}

}  // namespace benchgate
