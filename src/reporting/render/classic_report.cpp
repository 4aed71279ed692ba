#include <cmath>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/markdown_text.hpp"
#include "reporting/render/report_formats.hpp"
#include "reporting/render/report_wording.hpp"

namespace benchgate {
namespace {

std::string classic_value(const Row& row, Side side) {
  if (!row.value[side])
    return row.status[side] && row.status[side] != Status::ok ? std::string(name_of(*row.status[side])) : "";
  return fmt::format("`{}` {}", *row.value[side], inert_text(row.metric.unit()));
}

std::string classic_ratio(const Row& row) {
  if (!row.value.previous || !row.value.current) return {};
  const bool inverted = row.metric.better == Better::higher;
  const double above = inverted ? *row.value.previous : *row.value.current;
  const double below = inverted ? *row.value.current : *row.value.previous;
  const double ratio = above == below ? 1 : above / below;
  if (std::isinf(ratio)) return ratio > 0 ? "`+∞`" : "`-∞`";
  // JavaScript rounds an exact half up.
  return ratio != std::round(ratio) && ratio > 0.1 ? fmt::format("`{:.2f}`", std::nextafter(ratio, INFINITY))
                                                   : fmt::format("`{}`", ratio);
}

}  // namespace

std::string classic_report(const Report& report) {
  const auto cell = [](const std::string& text) { return replace_all(text, "|", "\\|"); };
  const auto title = [&](const Revision& revision) {
    return cell(inert_text(revision.commit.empty() ? revision_name(revision) : revision.commit));
  };
  std::string text = fmt::format("| Benchmark suite | Current: {} | Previous: {} | Ratio |\n|-|-|-|-|\n",
                                 title(report.revision.current), title(report.revision.previous));
  const bool with_suite = spans_suites(report.rows);
  for (const Row& row : report.rows) {
    text += fmt::format("| {} | {} | {} | {} |\n", cell(code_span(display_name(row.id, with_suite))),
                        cell(classic_value(row, Side::current)), cell(classic_value(row, Side::previous)),
                        classic_ratio(row));
  }
  return text + closing_remarks(report);
}

}  // namespace benchgate
