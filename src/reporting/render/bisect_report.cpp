#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "core/util/glob.hpp"
#include "core/util/text.hpp"
#include "reporting/render/document.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {
namespace {

std::string bisect_headline(const Bisection& bisection) {
  const auto& [good, bad] = bisection.ends;
  if (bisection.outcome == BisectOutcome::found)
    return fmt::format("the first slow {} is {}", bisection.noun(),
                       bisection.step_name(bisection.candidates.front().id));
  if (bisection.outcome == BisectOutcome::range) {
    const auto& candidates = bisection.candidates;
    if (candidates.size() == 1)
      return "the slowdown came no later than " + bisection.step_name(candidates.back().id);
    return fmt::format("the slowdown is in the {} {}s from {} to {}", candidates.size(), bisection.noun(),
                       bisection.step_name(candidates.front().id), bisection.step_name(candidates.back().id));
  }
  const bool failed = bisection.outcome == BisectOutcome::error;
  return fmt::format("{} {} {}, so there is nothing to bisect", bisection.step_name(bad),
                     failed ? "could not be compared with" : "was not found slower than",
                     bisection.step_name(good));
}

Table candidate_table(const Bisection& bisection) {
  Table table{{{"Commit", Column::Kind::text}, {"Subject", Column::Kind::prose}}};
  for (const Commit& commit : bisection.candidates)
    table.rows.push_back({{bisection.step_name(commit.id), commit.subject}});
  return table;
}

Table probe_table(const Bisection& bisection) {
  using enum Column::Kind;
  Table table{{{"", text}, {"Step", text}, {"Against good", number}, {"Subject", prose}, {"Note", prose}}};
  for (const Probe& probe : bisection.probes) {
    constexpr std::array tones{Tone::good, Tone::bad, Tone::caution, Tone::caution};
    table.rows.push_back({{std::string(name_of(probe.speed)), bisection.step_name(probe.commit),
                           probe.ratio ? format_ratio(*probe.ratio) : "", abbreviate(probe.subject, 60),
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
  if (bisection.variable.empty()) document.add_table(candidate_table(bisection));
  for (const std::string& note : bisection.notes) document.add_paragraph(note);
  document.add_table(probe_table(bisection));
  if (bisection.report) {
    if (!bisection.candidates.empty()) document.add_paragraph("The last comparison, with fresh rounds:");
    document.add_rendered(render_report(*bisection.report, options));
  }
  return document.text();
}

}  // namespace benchgate
