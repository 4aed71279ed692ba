#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "reporting/render/document.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {
namespace {

std::string finding_title(const Bisection& bisection, const BisectFinding& finding) {
  const auto& candidates = finding.candidates;
  const std::string last = bisection.step_name(candidates.back().id);
  if (finding.ending == BisectEnding::culprit)
    return fmt::format("the first slow {} is {}", bisection.noun(), last);
  if (candidates.size() == 1) return "the slowdown came no later than " + last;
  return fmt::format("the slowdown is in the {} {}s from {} to {}", candidates.size(), bisection.noun(),
                     bisection.step_name(candidates.front().id), last);
}

std::string benchmarks_cell(const BenchmarkId& first, std::size_t count) {
  return abbreviate(first.name, 80) + (count > 1 ? fmt::format(" and {} more", count - 1) : "");
}

std::string bisect_headline(const Bisection& bisection) {
  if (bisection.findings.empty()) {
    const bool failed = bisection.outcome() == BisectOutcome::error;
    return fmt::format("{} {} {}, so there is nothing to bisect", bisection.step_name(bisection.ends.current),
                       failed ? "could not be compared with" : "was not found slower than",
                       bisection.step_name(bisection.ends.previous));
  }
  const std::size_t others = bisection.findings.size() - 1;
  return finding_title(bisection, bisection.findings.front()) +
         (others > 0 ? "; " + counted(others, "further slowdown") : "");
}

Table candidate_table(const Bisection& bisection) {
  using enum Column::Kind;
  Table table{
      {{bisection.variable.empty() ? "Commit" : "Value", text}, {"Subject", prose}, {"Got worse", prose}}};
  for (const BisectFinding& finding : bisection.findings) {
    const std::string rows = benchmarks_cell(finding.rows.front().id, finding.rows.size());
    for (const Commit& commit : finding.candidates)
      table.rows.push_back({{bisection.step_name(commit.id), commit.subject, rows}});
  }
  table.drop_empty_columns();
  return table;
}

Table probe_table(const Bisection& bisection) {
  using enum Column::Kind;
  Table table{{{"", text},
               {"Step", text},
               {"Against", text},
               {"Ratio", number},
               {"Subject", prose},
               {"Measured", prose},
               {"Note", prose}}};
  const bool has_parted = std::ranges::any_of(
      bisection.probes, [&](const Probe& probe) { return probe.sought != bisection.suspects.size(); });
  for (const Probe& probe : bisection.probes) {
    constexpr std::array tones{Tone::good, Tone::bad, Tone::caution, Tone::caution};
    table.rows.push_back(
        {{std::string(name_of(probe.speed)), bisection.step_name(probe.commit),
          bisection.step_name(probe.against), probe.ratio ? format_ratio(*probe.ratio) : "",
          abbreviate(probe.subject, 60), has_parted ? benchmarks_cell(probe.first_sought, probe.sought) : "",
          abbreviate(probe.note, 300)},
         tones[static_cast<std::size_t>(probe.speed)]});
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

std::string render_bisection(const Bisection& bisection, const RenderOptions& options) {
  if (options.format == Format::json) return bisection_to_json(bisection);
  Document document(options);
  document.add_heading("benchgate: " + bisect_headline(bisection));
  document.add_table(candidate_table(bisection));
  for (const std::string& note : bisection.notes) document.add_paragraph(note);
  document.add_table(probe_table(bisection));
  if (bisection.findings.empty()) document.add_rendered(render_report(bisection.report, options));
  for (const BisectFinding& finding : bisection.findings) {
    std::string text = fmt::format("Fresh rounds of {}.", bisection.step_name(finding.candidates.back().id));
    for (const std::string& note : finding.notes) text += ' ' + note;
    document.add_paragraph(text);
    document.add_rendered(render_report(finding.report, options));
  }
  return document.text();
}

}  // namespace benchgate
