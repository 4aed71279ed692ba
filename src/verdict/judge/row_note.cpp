#include "verdict/judge/row_note.hpp"

#include <fmt/format.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string status_note(const Draft& draft) {
  const auto& [previous, current] = draft.evidence.status;
  if (current && current != Status::ok) return draft.message.current;
  if (draft.failures.current > 0) {
    return fmt::format("failed {} on the current side and {} on the previous: {}",
                       counted(std::size_t(draft.failures.current), "time"), draft.failures.previous,
                       draft.message.current);
  }
  if (!previous || (previous == Status::ok && draft.failures.previous == 0)) return {};
  return fmt::format("previously {}{}{}", previous == Status::skipped ? "skipped" : "failed",
                     draft.message.previous.empty() ? "" : ": ", draft.message.previous);
}

std::string reason_note(const Draft& draft, const Judgement& judgement) {
  const Metric& metric = draft.evidence.metric;
  switch (judgement.reason) {
    case Reason::none:
    case Reason::conditions_differ:
      return {};
    case Reason::unit_changed:
      return fmt::format("no ratio, since the unit changed from {} to {}", draft.previous_unit,
                         metric.unit());
    case Reason::no_ratio:
      return "no ratio, since a value is zero or negative";
    case Reason::direction_differs:
      return fmt::format("the sides disagree on which way is better; the previous one says {}",
                         name_of(metric.better));
    case Reason::one_tick:
      return "it may be one tick of the clock";
    case Reason::too_few_rounds:
      return "looks changed, but needs more rounds to be sure";
    case Reason::too_few_pairs:
      return "measured on both sides in fewer than two rounds";
    case Reason::whole_rounds_only:
      return "it behaves differently without the other benchmarks, so only whole rounds count";
    case Reason::fell_to_zero:
      return "it fell to zero in some rounds";
    case Reason::uneven_cost:
      return "these are plain means, since some calls or processes are slow on one side only";
    case Reason::stray_cost:
      return "a few of the current side's calls or processes were far slower than the rest";
    case Reason::gpu_disturbed:
      return "the GPU was never undisturbed";
    case Reason::sometimes_zero:
      return "it has gone to zero and back before";
    case Reason::no_lasting_change:
      return "its history has no lasting change between these commits";
    case Reason::step_has_not_lasted:
      return "its history has a step here that is still to be confirmed";

    case Reason::change_in_history:
      return "its history has a change between these commits";
    case Reason::launch_bound:
      return "its timer mostly reads the launching, so only large changes count";
    case Reason::short_samples_mislead:
      return "short samples and longer windows disagree, so only the longer ones count";
    case Reason::same_work:
      return "its work on the GPU is the same";
    case Reason::outputs_differ:
    case Reason::work_escapes_timer:
    case Reason::no_gpu_work:
    case Reason::gain_not_seen:
      return refusal_note(judgement.reason);
    case Reason::history_sees_noise:
      return "history says: within its usual noise";
    case Reason::history_agrees:
    case Reason::below_alert_line:
      return judgement.verdict == Verdict::regressed || judgement.looks_changed
                 ? "history says: a real regression"
                 : "";
  }
  return {};
}

}  // namespace

std::string refusal_note(Reason reason) {
  const std::string note = "the gain does not count";
  if (reason == Reason::work_escapes_timer)
    return note + ", since it now leaves GPU work running after its timer has stopped";
  if (reason == Reason::no_gpu_work) return note + ", since it no longer does any work on the GPU";
  return reason == Reason::gain_not_seen
             ? note + ", since the script's timer reports it and benchgate's own clock does not see it"
             : note;
}

std::string row_note(const Draft& draft, const Judgement& judgement) {
  std::vector<std::string> parts{
      status_note(draft),
      draft.evidence.refusal == Reason::outputs_differ ? "its outputs differ: " + draft.outputs->note : "",
      reason_note(draft, judgement)};
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace benchgate
