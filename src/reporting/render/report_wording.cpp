#include "reporting/render/report_wording.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/model/policy.hpp"
#include "core/util/text.hpp"
#include "core/util/units.hpp"
#include "reporting/render/figures.hpp"

namespace benchgate {
namespace {

std::string basis_phrase(Basis basis, const Summary& summary) {
  if (basis == Basis::paired) return counted(summary.rounds, "paired round");
  constexpr std::array phrases{"",
                               "separate processes, not paired",
                               "one run, judged by its history",
                               "one process a side, judged as a sweep",
                               "one process a side",
                               "two bare numbers"};
  return phrases[static_cast<std::size_t>(basis)];
}

/// Empty if every suite is a plain command, which has no sampling to speak of.
std::string sampling_phrase(const Report& report) {
  const auto suites = std::ssize(report.methods);
  if (std::ranges::none_of(report.methods,
                           [](const SuiteMethod& method) { return method.harness.has_value(); }))
    return {};
  const auto shortened = std::ranges::count(report.methods, Sampling::shortened, &SuiteMethod::sampling);
  if (shortened == 0) return "the harness's own sampling";
  return shortened == suites ? "short sampling"
                             : fmt::format("short sampling in {} of {} suites", shortened, suites);
}

std::string error_headline(const Report& report) {
  for (const Side side : {Side::current, Side::previous}) {
    for (const Problem& problem : report.problems) {
      if (problem.step == Step::benchmark || problem.side.value_or(side) != side) continue;
      if (problem.step == Step::setup)
        return summarise(report).compared > 0 ? "error, some suites were not measured"
                                              : "error, nothing was measured";
      if (!problem.side) return "error, the job ran out of time";
      return fmt::format("error, the {} side failed to {}", name_of(side), name_of(problem.step));
    }
  }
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
  const auto problem = std::ranges::find_if(report.problems, [](const Problem& one) {
    return one.side == Side::previous && one.step != Step::benchmark;
  });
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
bool looks_changed(const Row& row) {
  constexpr double noticeable = 0.10;
  return row.verdict == Verdict::inconclusive && row.ratio &&
         std::max(*row.ratio, 1 / *row.ratio) > 1 + std::max(noticeable, row.threshold);
}

/// For a report that has nothing else to say.
std::string calm_headline(const Report& report, const std::string& total) {
  const auto doubtful = std::ranges::count_if(report.rows, looks_changed);
  if (doubtful == 0) return "no change in " + total;
  return fmt::format("no confirmed change in {}; {} different, but could not be decided", total,
                     doubtful == 1 ? "1 looks" : fmt::format("{} look", doubtful));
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
  if (names_undecided && 2 * summary[Verdict::inconclusive] > summary.compared) {
    state("undecided", [](const Row& row) { return row.verdict == Verdict::inconclusive; });
  } else {
    state("possibly changed",
          [](const Row& row) { return row.is_unconfirmed() && !(row.gated && row.unresolved); });
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::set<Basis> bases_of(const Report& report) {
  std::set<Basis> bases;
  for (const Row& row : report.rows) {
    if (row.ratio) bases.insert(row.basis);
  }
  return bases;
}

bool needs_attention(const Row& row) {
  if (row.verdict == Verdict::skipped) return row.status.previous == Status::ok;
  return row.verdict < Verdict::skipped || row.is_unconfirmed() || row.unresolved ||
         row.status.previous == Status::failed;
}

std::string headline(const Report& report) {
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

  const auto is_open = [](const Row& row) { return row.gated && row.unresolved; };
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
      clauses.back() +=
          fmt::format(" ({}{}, not gated)", summary[Verdict::regressed] > 1 ? "up to " : "", size);
    } else {
      clauses.push_back(fmt::format("1 of {} looks {}, but is not gated", report.rows.size(), size));
    }
  }
  if (open > 0) {
    clauses.push_back(fmt::format("{} of {} could not be decided{}", open, report.rows.size(),
                                  unresolved_reason(*worst_row(report, is_open), open == 1)));
  }
  if (!base.empty()) clauses.push_back(base);
  if (const std::string phrase = failed_suite_phrase(report); !phrase.empty()) clauses.push_back(phrase);
  if (clauses.empty() && report.verdict != ReportVerdict::incomplete) return calm_headline(report, total);
  if (report.verdict != ReportVerdict::incomplete) return fmt::format("{}", fmt::join(clauses, "; "));
  if (clauses.empty()) clauses.push_back("errors were reported among " + total);
  return fmt::format("incomplete, {}", fmt::join(clauses, "; "));
}

Tone report_tone(const Report& report) {
  if (report.passed && summarise(report)[Verdict::regressed] > 0) return Tone::caution;
  if (report.verdict == ReportVerdict::error || report.verdict == ReportVerdict::regressed) return Tone::bad;
  const bool may_be_slower = std::ranges::any_of(report.rows, [](const Row& row) {
    return row.unresolved || (looks_changed(row) && row.worsening() > 1.0);
  });
  return report.verdict == ReportVerdict::incomplete || may_be_slower ? Tone::caution : Tone::good;
}

std::string revision_name(const Revision& revision) {
  if (revision.commit.empty()) return revision.label.empty() ? "none" : abbreviate(revision.label, 200);
  return short_commit(revision.commit) + (revision.modified ? " with local changes" : "");
}

std::vector<std::string> context_phrases(const Report& report) {
  std::vector<std::string> phrases;
  const std::string& place = report.testbed.device.empty() ? report.testbed.name : report.testbed.device;
  if (!place.empty()) phrases.push_back(abbreviate(place, 100));
  const Summary summary = summarise(report);
  for (const Basis basis : bases_of(report)) phrases.push_back(basis_phrase(basis, summary));

  if (const std::string sampling = sampling_phrase(report); !sampling.empty()) phrases.push_back(sampling);

  std::set<double> thresholds;
  for (const Row& row : report.rows) {
    if (row.ratio) thresholds.insert(row.threshold);
  }
  if (thresholds.size() == 1) phrases.push_back("threshold " + format_percentage(*thresholds.begin()));
  if (thresholds.size() > 1) {
    phrases.push_back(fmt::format("thresholds {} to {}", format_percentage(*thresholds.begin()),
                                  format_percentage(*thresholds.rbegin())));
  }
  return phrases;
}

std::string summary_sentence(const Report& report) {
  const Summary summary = summarise(report);
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < summary.counts.size(); ++i) {
    if (summary.counts[i] > 0)
      parts.push_back(fmt::format("{} {}", summary.counts[i], names_of(Verdict{})[i]));
  }
  std::string sentence = fmt::format("{}.", fmt::join(parts, ", "));
  if (summary.geometric_mean) {
    sentence += fmt::format(" Geometric mean of the {} on both sides: {:.3f} (above 1 is worse).",
                            summary.compared, *summary.geometric_mean);
  }
  return sentence;
}

std::vector<std::string> evidence_sentences(const Report& report) {
  constexpr std::array sentences{
      "Paired rounds: both sides ran in turn, in fresh processes and random order.",
      "Separate processes: their spread is known, but drift between the two sides would pass for a change.",
      "History: one value a side, judged by how much the benchmark has moved before.",
      "A sweep: one process a side, with each benchmark judged against those of similar duration. Confirm a "
      "change with benchgate ab.",
      "One process a side: its repetitions hide how much processes differ, so confirm a change with "
      "benchgate ab.",
      "Two bare numbers: nothing is known about their noise, so only the threshold decides."};
  std::vector<std::string> chosen;
  for (const Basis basis : bases_of(report)) chosen.emplace_back(sentences[static_cast<std::size_t>(basis)]);
  return chosen;
}

bool is_calmly_undecided(const Row& row) {
  return row.verdict == Verdict::inconclusive && !row.unresolved;
}

std::string undecided_phrase(const Report& report) {
  double reach = 0;
  std::size_t count = 0;
  for (const Row& row : report.rows) {
    if (!is_calmly_undecided(row)) continue;
    ++count;
    reach = std::max(reach, row.interval ? row.interval->reach() : INFINITY);
  }
  if (count == 0) return {};
  if (reach >= 1) return fmt::format("{} could not be decided", count);
  return fmt::format("{} too noisy to decide (none beyond ±{:.0f}%)", count, std::ceil(100 * reach));
}

std::string problem_title(const Problem& problem) {
  constexpr std::size_t longest = 1000;
  std::string message = abbreviate(problem.message, longest);
  if (!problem.side) return message;
  return fmt::format("{} side{}: {}", problem.side == Side::current ? "Current" : "Previous",
                     problem.suite.empty() ? "" : " of " + abbreviate(problem.suite, 100), message);
}

std::string rename_advice(const Report& report) {
  std::vector<std::string> tables;
  tables.reserve(report.suggested_renames.size());
  for (const Rename& rename : report.suggested_renames) {
    tables.push_back(
        fmt::format("[[rename]]\nfrom = {}\nto = {}\n", toml_string(rename.from), toml_string(rename.to)));
  }
  return fmt::format("{}", fmt::join(tables, "\n"));
}

}  // namespace benchgate
