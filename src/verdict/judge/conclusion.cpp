#include "verdict/judge/conclusion.hpp"

#include <algorithm>

#include "verdict/judge/rename_hints.hpp"

namespace benchgate {
namespace {

bool leaves_gap(const Row& row) {
  if (row.is_detail) return false;
  const bool newly_skipped = row.verdict == Verdict::skipped && row.status.previous == Status::ok;
  return row.verdict == Verdict::removed || row.verdict == Verdict::failed || newly_skipped ||
         row.status.previous == Status::failed || row.looks_changed || row.could_hide_much();
}

bool was_compared(const Row& row) {
  return row.status.previous == Status::ok && row.status.current == Status::ok && !row.is_detail;
}

bool was_lost(const Row& row) {
  return row.status.previous == Status::ok && row.status.current != Status::ok && !row.is_detail;
}

bool has_verdict(const Report& report, Verdict verdict) {
  return std::ranges::any_of(report.rows,
                             [&](const Row& row) { return row.verdict == verdict && !row.is_detail; });
}

bool could_not_measure(const Report& report) {
  return report.interrupted || std::ranges::any_of(report.problems, &Problem::stops_suite) ||
         std::ranges::any_of(report.rows,
                             [](const Row& row) { return row.gated && row.lacks_working_baseline(); });
}

ReportVerdict overall_verdict(const Report& report, EmptyReason empty_reason) {
  const auto any = [&](auto predicate) { return std::ranges::any_of(report.rows, predicate); };
  const auto compared = static_cast<std::size_t>(std::ranges::count_if(report.rows, was_compared));
  const bool current_works = any([](const Row& row) { return row.status.current == Status::ok; });

  if (std::ranges::any_of(report.problems, &Problem::shows_wrong_code)) return ReportVerdict::wrong;
  if (any(&Row::breaks_gate)) return ReportVerdict::regressed;
  if (could_not_measure(report)) return ReportVerdict::error;
  if (any(&Row::blocks_pass)) return ReportVerdict::unconfirmed;
  if (compared == 0) {
    if (empty_reason == EmptyReason::nothing_to_run) return ReportVerdict::unchanged;
    return empty_reason == EmptyReason::no_baseline && current_works ? ReportVerdict::incomplete
                                                                     : ReportVerdict::error;
  }
  if (any(leaves_gap) || !report.problems.empty() ||
      2 * std::size_t(std::ranges::count_if(report.rows, &Row::is_too_noisy)) > compared) {
    return ReportVerdict::incomplete;
  }
  return has_verdict(report, Verdict::improved) ? ReportVerdict::improved : ReportVerdict::unchanged;
}

}  // namespace

bool passes_gate(const Report& report, const Policy& policy) {
  const auto fails_on = [&](ReportVerdict verdict) {
    return std::ranges::find(policy.fail_on, verdict) != policy.fail_on.end();
  };
  // Whoever fails on an error or on a gap in the evidence wants to fail on a gap that points at a slowdown.
  const bool fails_unconfirmed = fails_on(ReportVerdict::unconfirmed) || fails_on(ReportVerdict::error) ||
                                 fails_on(ReportVerdict::incomplete);
  if (report.verdict == ReportVerdict::wrong && fails_on(ReportVerdict::regressed)) return false;
  // A regression that is let through must not carry a broken build or a suspected slowdown with it.
  return !fails_on(report.verdict) && !(could_not_measure(report) && fails_on(ReportVerdict::error)) &&
         !(fails_unconfirmed && std::ranges::any_of(report.rows, &Row::blocks_pass));
}

void conclude(Report& report, const Policy& policy, EmptyReason empty_reason) {
  report.verdict = overall_verdict(report, empty_reason);
  report.fail_on = policy.fail_on;
  report.passed = passes_gate(report, policy);
  report.suggested_renames = suggest_renames(report.rows);
}

Expectation expect_faster(const Report& report) {
  if (report.verdict == ReportVerdict::wrong) return Expectation::check_failed;
  if (std::ranges::any_of(report.rows,
                          [](const Row& row) { return row.has_outputs(OutputState::different); }))
    return Expectation::outputs_differ;
  if (std::ranges::any_of(report.rows, &Row::is_refused_gain)) return Expectation::gain_refused;
  if (has_verdict(report, Verdict::regressed)) return Expectation::regressed;
  if (!report.passed || report.interrupted) return Expectation::not_passed;
  if (std::ranges::any_of(report.rows, was_lost)) return Expectation::benchmark_lost;
  return has_verdict(report, Verdict::improved) ? Expectation::met : Expectation::nothing_improved;
}

Report error_report(Sides<Revision> revision, const std::string& testbed, Problem problem) {
  return {.testbed = {testbed}, .revision = std::move(revision), .problems = {std::move(problem)}};
}

}  // namespace benchgate
