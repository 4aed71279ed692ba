#include "reporting/render/row_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "core/util/units.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/report_wording.hpp"

namespace benchgate {
namespace {

std::string row_label(const Row& row) {
  const bool is_time = row.metric.is_time();
  if (row.suspected && row.verdict == Verdict::inconclusive) return "unconfirmed";
  if (row.is_refused_gain()) return row.reason == Reason::outputs_differ ? "other outputs" : "refused";
  switch (row.verdict) {
    case Verdict::regressed:
      return is_time ? "slower" : "worse";
    case Verdict::improved:
      return is_time ? "faster" : "better";
    default:
      return std::string(name_of(row.verdict));
  }
}

Tone row_tone(const Row& row) {
  if (row.blocks_pass()) return Tone::bad;
  switch (row.verdict) {
    case Verdict::failed:
    case Verdict::regressed:
      return row.gated ? Tone::bad : Tone::caution;
    case Verdict::improved:
      return Tone::good;
    default:
      return needs_attention(row) ? Tone::caution : Tone::plain;
  }
}

std::string row_note(const Row& row, bool mixed_evidence) {
  constexpr std::size_t longest = 300;
  std::vector<std::string> parts;
  if (!row.note.empty()) parts.push_back(abbreviate(row.note, longest));
  if (row.verdict == Verdict::failed && row.status.previous == Status::failed)
    parts.emplace_back("failed before too");
  if (!row.previous_name.empty() && !row.same_identity) parts.push_back("was " + row.previous_name);
  if (!row.gated && (row.verdict == Verdict::regressed || row.verdict == Verdict::failed || row.suspected)) {
    parts.emplace_back("does not fail the check");
  }
  if (row.is_undecided() && row.interval && row.reason != Reason::too_few_rounds) {
    const double reach = row.interval->reach();
    parts.push_back("could hide " +
                    (reach < 1 ? format_percentage(reach) : fmt::format("a factor of {:.2g}", 1 + reach)));
  }
  if (mixed_evidence && row.ratio) parts.push_back(fmt::format("basis: {}", name_of(row.basis)));
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

Table row_table(const Report& report, const std::function<bool(const Row&)>& chosen) {
  std::vector<const Row*> rows;
  for (const Row& row : report.rows) {
    if (chosen(row)) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, {}, [](const Row* row) {
    const bool changed = is_change(row->verdict);
    // What may be a large slowdown comes right after the regressions.
    if (row->suspected)
      return std::pair(Verdict::improved, -1e18 * std::min(1e9, row->worsening().value_or(1)));
    if (row->unresolved)
      return std::pair(std::min(row->verdict, Verdict::improved), -1e9 - row->worsening().value_or(1));
    return std::pair(row->verdict, changed ? -std::abs(std::log(row->ratio.value_or(INFINITY))) : 0);
  });

  using enum Column::Kind;
  Table table{{{"", text},
               {"Benchmark", name},
               {"Current", number},
               {"Previous", number},
               {"Ratio", number},
               {"Interval", text},
               {"Note", prose}}};
  const bool with_suite = spans_suites(report.rows);
  const bool mixed_evidence = bases_of(report).size() > 1;
  for (const Row* row : rows) {
    table.rows.push_back(
        {{row_label(*row), display_name(row->id, with_suite), format_value(row->value.current, row->metric),
          format_value(row->value.previous, row->metric), row->ratio ? format_ratio(*row->ratio) : "",
          row->interval ? format_interval(*row->interval) : "", row_note(*row, mixed_evidence)},
         row_tone(*row)});
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace benchgate
