#include "reporting/render/headline.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/model/policy.hpp"
#include "core/util/text.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/outputs_wording.hpp"
#include "reporting/render/report_wording.hpp"
#include "reporting/render/two_times.hpp"

namespace benchgate {
namespace {

std::string error_headline(const Report& report) {
  for (const Side side : {Side::current, Side::previous}) {
    for (const Problem& problem : report.problems) {
      if (!problem.stops_suite() || problem.side.value_or(side) != side) continue;
      if (problem.step == Step::setup)
        return summarise(report).compared > 0 ? "error, some suites were not measured"
                                              : "error, nothing was measured";
      if (!problem.side) return "error, the job ran out of time";
      return fmt::format("error, the {} side failed to {}", name_of(side), name_of(problem.step));
    }
  }
  if (const auto broken = std::size_t(std::ranges::count_if(report.rows, &Row::lacks_working_baseline));
      broken > 0)
    return fmt::format("error, the previous side failed to run {}", counted(broken, "benchmark"));
  if (summarise(report)[Verdict::failed] > 0) return "error, no benchmark worked on both sides";
  return report.rows.empty() ? "error, there were no benchmarks to compare"
                             : "error, the two sides have no benchmark in common";
}

/// "40% slower", "9× worse".
std::string worsening_phrase(const Row& row, double worsening) {
  const char* word = row.metric.is_time() ? "slower" : "worse";
  if (worsening >= 1000) return fmt::format("far {}", word);
  return worsening < 1.95 ? fmt::format("{:.0f}% {}", 100 * (worsening - 1), word)
                          : fmt::format("{:.{}f}× {}", worsening, worsening < 2.95 ? 1 : 0, word);
}

template <typename Test>
const Row* worst_row(const Report& report, Test test) {
  const auto rank = [](const Row& row) {
    const double seen = row.worsening().value_or(1);
    return std::pair(seen > 1 + large_slowdown ? seen : 0, row.worst_case().value_or(seen));
  };
  const Row* worst = nullptr;
  for (const Row& row : report.rows) {
    if (test(row) && (worst == nullptr || rank(row) > rank(*worst))) worst = &row;
  }
  return worst;
}

/// What follows "3 could not be decided".
std::string unresolved_reason(const Row& worst, bool is_alone) {
  const std::string subject = is_alone ? ", and " : ", and one ";
  if (worst.worsening() > 1 + large_slowdown)
    return subject + "looks " + worsening_phrase(worst, *worst.worsening());
  if (worst.interval) return subject + "could be " + worsening_phrase(worst, *worst.worst_case());
  return worst.ratio ? ", since one round is too few to pair" : "";
}

/// Why a report has gaps, if the previous side is the reason.
std::string broken_base_phrase(const Report& report) {
  const auto problem = std::ranges::find_if(
      report.problems, [](const Problem& one) { return one.side == Side::previous && one.stops_suite(); });
  return problem == report.problems.end()
             ? ""
             : fmt::format("the previous side failed to {}", name_of(problem->step));
}

/// For a report whose verdict comes from its other suites. Empty if the current side built them all.
std::string failed_suite_phrase(const Report& report) {
  const auto problem = std::ranges::find_if(report.problems, [](const Problem& one) {
    return one.side == Side::current && (one.step == Step::prepare || one.step == Step::build);
  });
  return problem == report.problems.end()
             ? ""
             : fmt::format("the current side failed to {}", name_of(problem->step));
}

/// An undecided row whose estimate is so far from 1 that "no change" would be a strange thing to say above
/// it.
bool is_far_from_one(const Row& row) {
  return row.is_undecided() && row.reason != Reason::same_work && row.ratio &&
         std::max(*row.ratio, 1 / *row.ratio) > 1 + std::max(noticeable_change, row.threshold);
}

/// For a report that has nothing else to say. It counts as unchanged only the rows that are.
std::string calm_headline(const Report& report, const Summary& summary) {
  const auto doubtful = std::size_t(std::ranges::count_if(report.rows, is_far_from_one));
  const std::size_t unchanged = summary[Verdict::unchanged];
  std::vector<std::string> rest;
  const auto state = [&](std::size_t rows, std::string_view words) {
    const bool comes_first = unchanged == 0 && rest.empty();
    if (rows > 0)
      rest.push_back(
          fmt::format("{} {}", comes_first ? counted(rows, "benchmark") : std::to_string(rows), words));
  };
  state(doubtful,
        doubtful == 1 ? "looks different but is not confirmed" : "look different but are not confirmed");
  const auto refused = std::size_t(std::ranges::count_if(report.rows, &Row::is_refused_gain));
  const auto untouched = std::size_t(
      std::ranges::count_if(report.rows, [](const Row& row) { return row.reason == Reason::same_work; }));
  state(untouched, "with the same GPU work and no sign of a change");
  state(summary[Verdict::inconclusive] - doubtful - refused - untouched, "too noisy to tell");
  state(summary[Verdict::added], "new");
  state(summary[Verdict::skipped], "skipped");
  if (unchanged == 0 && !rest.empty()) return fmt::format("{}", fmt::join(rest, ", "));
  if (unchanged == 0 && refused > 0)
    return std::ranges::count(report.rows, Reason::outputs_differ, &Row::reason) > 0 ? "no gain counts" : "";
  return fmt::format("no change in {}{}{}", counted(unchanged, "benchmark"), rest.empty() ? "" : "; ",
                     fmt::join(rest, ", "));
}

/// "1 regression, 2 removed", or nothing.
std::string changes_phrase(const Report& report, const Summary& summary, bool names_undecided) {
  std::vector<std::string> parts;
  const auto count = [&](Verdict verdict, std::string_view noun) {
    if (summary[verdict] > 0) parts.push_back(counted(summary[verdict], noun));
  };
  const auto state = [&](std::string_view adjective, auto applies) {
    if (const auto rows = std::ranges::count_if(report.rows, applies); rows > 0)
      parts.push_back(fmt::format("{} {}", rows, adjective));
  };
  count(Verdict::regressed, "regression");
  count(Verdict::failed, "failure");
  count(Verdict::improved, "improvement");
  state("removed", [](const Row& row) { return row.verdict == Verdict::removed; });
  state("newly skipped",
        [](const Row& row) { return row.verdict == Verdict::skipped && needs_attention(row); });
  state("with a broken baseline",
        [](const Row& row) { return row.verdict == Verdict::added && needs_attention(row); });
  const auto is_open = [](const Row& row) { return row.is_undecided() && row.reason != Reason::same_work; };
  if (names_undecided && 2 * std::size_t(std::ranges::count_if(report.rows, is_open)) > summary.compared) {
    state("undecided", is_open);
  } else {
    state("possibly changed", [](const Row& row) { return row.looks_changed && !row.could_hide_much(); });
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string remedy_for(const Row& row) {
  if (row.verdict == Verdict::skipped) return "make it run again";
  if (row.reason == Reason::one_tick) return "time it with a finer clock";
  if (row.reason == Reason::uneven_cost) return "find what slows some of its calls or processes";
  if (row.reason == Reason::fell_to_zero) return "find what stalls it";
  if (row.reason == Reason::too_few_pairs) return "make it report in every round";
  return row.basis == Basis::paired ? "measure it again with more rounds"
                                    : "measure it in more rounds, with run or ab";
}

/// `others` is how many more rows are suspected.
std::string suspicion_of(const Row& row, std::ptrdiff_t others) {
  // A commit status has room for 140 characters.
  constexpr std::size_t longest_name = 50;
  const std::string sign = row.verdict == Verdict::skipped ? "used to run and is now skipped"
                           : row.reason == Reason::fell_to_zero
                               ? "falls to zero in some rounds"
                               : "looks " + worsening_phrase(row, row.worsening().value_or(INFINITY));
  return fmt::format(
      "{} {}{}: {}", abbreviate(printable(display_name(row.id, false)), longest_name), sign,
      others > 0 ? fmt::format(", and {} more {} in doubt", others, others == 1 ? "is" : "are") : "",
      remedy_for(row));
}

std::string unconfirmed_headline(const Report& report) {
  const std::string changes = changes_phrase(report, summarise(report), false);
  const Row* worst = worst_row(report, [](const Row& row) { return row.blocks_pass(); });
  if (worst == nullptr) return "unconfirmed";
  return fmt::format("unconfirmed, {}{}",
                     suspicion_of(*worst, std::ranges::count_if(report.rows, &Row::blocks_pass) - 1),
                     changes.empty() || worst->verdict == Verdict::skipped
                         ? ""
                         : fmt::format("; {} in {}", changes, counted(report.rows.size(), "benchmark")));
}

std::string interrupted_headline(const Report& report) {
  const Summary summary = summarise(report);
  if (summary.compared == 0) return "interrupted before anything was compared";
  const std::string changes = changes_phrase(report, summary, true);
  return fmt::format("interrupted; {} in {} so far", changes.empty() ? "no confirmed change" : changes,
                     counted(report.rows.size(), "benchmark"));
}

/// It praises no gain.
std::string wrong_headline(const Report& report) {
  const auto failed = std::ranges::find_if(report.problems, &Problem::shows_wrong_code);
  if (failed == report.problems.end()) return "wrong";
  const std::size_t slower = summarise(report)[Verdict::regressed];
  return fmt::format("wrong, the check of {} fails{}", abbreviate(printable(failed->suite), 50),
                     slower > 0 ? "; " + counted(slower, "regression") : "");
}

std::string timing_headline(const Report& report) {
  if (report.interrupted) return interrupted_headline(report);
  if (report.verdict == ReportVerdict::unconfirmed) return unconfirmed_headline(report);
  if (report.verdict == ReportVerdict::error) {
    // One suite's broken build must not hide what the others measured.
    const Summary summary = summarise(report);
    if (summary.compared == 0) return error_headline(report);
    const std::string changes = changes_phrase(report, summary, true);
    return error_headline(report) +
           (changes.empty() ? ""
                            : fmt::format("; {} in {}", changes, counted(report.rows.size(), "benchmark")));
  }
  if (report.rows.empty())
    return report.machine_code.empty() ? "no suite covers this change"
                                       : "not measured, since no GPU code changed";
  const Summary summary = summarise(report);
  const std::string total = counted(report.rows.size(), "benchmark");
  const std::string base = broken_base_phrase(report);
  if (summary[Verdict::added] == report.rows.size())
    return base.empty() ? "no baseline yet for " + total
                        : fmt::format("incomplete, {}, so nothing was compared", base);

  const auto is_open = [](const Row& row) {
    return row.could_hide_much() && row.verdict == Verdict::inconclusive;
  };
  const auto open = std::ranges::count_if(report.rows, is_open);
  const std::string changes = changes_phrase(report, summary, open == 0);
  std::vector<std::string> clauses;
  if (!changes.empty()) clauses.push_back(changes + " in " + total);
  const Row* ungated = worst_row(report, [](const Row& row) {
    return !row.gated &&
           (row.verdict == Verdict::regressed || (row.unresolved && row.worsening() > 1 + large_slowdown));
  });
  if (ungated != nullptr && report.verdict != ReportVerdict::regressed) {
    const std::string size = worsening_phrase(*ungated, ungated->worsening().value_or(INFINITY));
    if (ungated->verdict == Verdict::regressed) {
      clauses.back() += fmt::format(" ({}{}, {})", summary[Verdict::regressed] > 1 ? "up to " : "", size,
                                    ungated->unresolved ? "and perhaps beyond its limit" : "not gated");
    } else {
      clauses.push_back(fmt::format("among {}, one that is not gated looks {}", total, size));
    }
  }
  if (open > 0) {
    clauses.push_back(
        fmt::format("{} of {} could not be decided{}", summary[Verdict::inconclusive], report.rows.size(),
                    unresolved_reason(*worst_row(report, is_open), summary[Verdict::inconclusive] == 1)));
  }
  if (!base.empty()) clauses.push_back(base);
  if (std::ranges::count(report.problems, Step::check, &Problem::step) > 0)
    clauses.emplace_back("a check fails on both sides");
  if (const std::string phrase = failed_suite_phrase(report); !phrase.empty()) clauses.push_back(phrase);
  if (clauses.empty() && report.verdict != ReportVerdict::incomplete) return calm_headline(report, summary);
  if (report.verdict != ReportVerdict::incomplete) return fmt::format("{}", fmt::join(clauses, "; "));
  if (clauses.empty()) clauses.push_back("errors were reported among " + total);
  return fmt::format("incomplete, {}", fmt::join(clauses, "; "));
}

/// Rows that only explain the others are not counted as benchmarks.
Report without_details(Report report) {
  std::erase_if(report.rows, [](const Row& row) { return row.is_detail; });
  return report;
}

std::string memory_phrase(const Report& report) {
  const Row* worst = worst_row(report, [](const Row& row) {
    return row.is_detail && row.id.metric == peak_memory_metric && row.verdict == Verdict::regressed &&
           row.ratio;
  });
  return worst == nullptr ? ""
                          : fmt::format("; peak memory rose by up to {:.0f}%", 100 * (*worst->ratio - 1));
}

std::string refused_gains_phrase(const Report& report) {
  const auto count = std::size_t(std::ranges::count_if(report.rows, [](const Row& row) {
    return row.is_refused_gain() && row.reason != Reason::outputs_differ;
  }));
  return count == 0 ? "" : fmt::format("{} {} not count", counted(count, "gain"), count == 1 ? "does" : "do");
}

}  // namespace

std::string suspicion_sentence(const Row& row) {
  return suspicion_of(row, 0);
}

std::string headline(const Report& report) {
  if (const auto shown = with_one_row_each(report)) return headline(*shown);
  if (std::ranges::any_of(report.rows, &Row::is_detail))
    return headline(without_details(report)) + memory_phrase(report);
  std::vector<std::string> clauses{
      report.verdict == ReportVerdict::wrong ? wrong_headline(report) : timing_headline(report),
      differing_outputs_phrase(report), refused_gains_phrase(report)};
  // What fails a report comes first, but "no change" must not.
  if (report.verdict == ReportVerdict::unchanged || report.verdict == ReportVerdict::improved)
    std::ranges::reverse(clauses);
  if (!report.interrupted) clauses.insert(clauses.begin(), expectation_phrase(report));
  std::erase(clauses, "");
  return fmt::format("{}", fmt::join(clauses, "; "));
}

Tone report_tone(const Report& report) {
  if (const auto shown = with_one_row_each(report)) return report_tone(*shown);
  if (std::ranges::any_of(report.rows, &Row::is_detail)) {
    const Tone tone = report_tone(without_details(report));
    return tone == Tone::good && !memory_phrase(report).empty() ? Tone::caution : tone;
  }
  if (report.verdict == ReportVerdict::wrong ||
      report.expectation.value_or(Expectation::met) != Expectation::met)
    return Tone::bad;
  if (report.passed && summarise(report)[Verdict::regressed] > 0) return Tone::caution;
  if (report.verdict == ReportVerdict::error || report.verdict == ReportVerdict::regressed) return Tone::bad;
  if (report.verdict == ReportVerdict::unconfirmed) return report.passed ? Tone::caution : Tone::bad;
  const bool may_be_slower = std::ranges::any_of(report.rows, [](const Row& row) {
    return row.unresolved || row.is_refused_gain() || row.has_outputs(OutputState::different) ||
           (is_far_from_one(row) && row.worsening() > 1.0);
  });
  return report.verdict == ReportVerdict::incomplete || may_be_slower ? Tone::caution : Tone::good;
}

}  // namespace benchgate
