#include "reporting/render/report_wording.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "core/util/units.hpp"
#include "reporting/render/figures.hpp"

namespace benchgate {
namespace {

std::string basis_phrase(Basis basis, const Summary& summary) {
  // Pruning takes the samples, which are all that shows how many there were.
  if (basis == Basis::paired && summary.rounds > 0) return counted(summary.rounds, "paired round");
  constexpr std::array phrases{"paired rounds",
                               "separate processes, not paired",
                               "one run, judged by its history",
                               "one process a side, judged as a sweep",
                               "one process a side",
                               "two bare numbers"};
  return phrases[static_cast<std::size_t>(basis)];
}

std::string window_phrase(const Report& report) {
  std::set<double> lengths;
  for (const SuiteMethod& method : report.methods) {
    if (method.window) lengths.insert(*method.window);
  }
  if (lengths.empty()) return {};
  return lengths.size() == 1
             ? fmt::format(", checked in windows of {:.2g} s", *lengths.begin())
             : fmt::format(", checked in windows of {:.2g} to {:.2g} s", *lengths.begin(), *lengths.rbegin());
}

/// Empty if every suite is a plain command, which has no sampling to speak of.
std::string sampling_phrase(const Report& report) {
  const auto suites = std::ssize(report.methods);
  if (std::ranges::none_of(report.methods,
                           [](const SuiteMethod& method) { return method.harness.has_value(); }))
    return {};
  const auto shortened = std::ranges::count(report.methods, Sampling::shortened, &SuiteMethod::sampling);
  if (shortened == 0) return "the harness's own sampling";
  return (shortened == suites ? "short sampling"
                              : fmt::format("short sampling in {} of {} suites", shortened, suites)) +
         window_phrase(report);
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
  return row.verdict < Verdict::skipped || row.looks_changed || row.unresolved ||
         row.status.previous == Status::failed || row.has_outputs(OutputState::different) ||
         row.is_refused_gain();
}

bool needs_own_line(const Row& row, const std::set<const Row*>& summarised) {
  return needs_attention(row) &&
         (!summarised.contains(&row) || row.has_outputs(OutputState::different) || row.is_refused_gain());
}

std::string revision_name(const Revision& revision) {
  if (revision.commit.empty()) return revision.label.empty() ? "none" : abbreviate(revision.label, 200);
  return short_commit(revision.commit) + (revision.modified ? " with local changes" : "") +
         (revision.setting.empty() ? "" : " under " + abbreviate(printable(revision.setting), 200));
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
    if (row.ratio && !row.is_detail) thresholds.insert(row.threshold);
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
  if (const auto mean = summary.geometric_mean) {
    sentence +=
        fmt::format(" Geometric mean of the {} on both sides: {} (above 1 is worse).", summary.compared,
                    *mean < 0.1 ? format_ratio(*mean) : fmt::format("{:.3f}", *mean));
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
  return row.is_undecided() && !row.unresolved && !row.is_detail;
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

std::string acceptance_sentence(const Report& report) {
  if (!report.acceptance) return {};
  const auto& [by, reason, is_unseen] = *report.acceptance;
  const std::string sentence =
      by.empty() ? fmt::format("This is accepted, because the pull request has the label {}.",
                               abbreviate(reason, 100))
                 : fmt::format("This is accepted by {}: {}", abbreviate(by, 100), abbreviate(reason, 500));
  return sentence +
         (is_unseen ? " No earlier report was found, so that covers whatever this job measured." : "");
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
