#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "reporting/render/figures.hpp"
#include "reporting/render/markdown_text.hpp"
#include "reporting/render/report_formats.hpp"
#include "reporting/render/report_wording.hpp"
#include "reporting/render/sweeps.hpp"

namespace benchgate {
namespace {

std::string nvbench_time(std::optional<double> value, const Metric& metric) {
  if (!value || !metric.is_time()) return format_value(value, metric);
  if (*value >= 1e9) return fmt::format("{:.3f} s", *value / 1e9);
  return *value >= 1e6 ? fmt::format("{:.3f} ms", *value / 1e6) : fmt::format("{:.3f} us", *value / 1e3);
}

std::string nvbench_percentage(std::optional<double> fraction) {
  return fraction ? fmt::format("{:.2f}%", 100 * *fraction) : "";
}

/// nvbench_compare's own rule where the files state their noise, and else benchgate's verdict.
std::string nvbench_status(const Row& row) {
  if (row.ratio && row.noise.previous && row.noise.current) {
    if (std::abs(*row.ratio - 1) <= std::min(*row.noise.previous, *row.noise.current)) return "SAME";
    return (*row.ratio > 1) == (row.metric.better == Better::lower) ? "SLOW" : "FAST";
  }
  constexpr std::array words{"FAILED", "SLOW", "FAST", "REMOVED", "SKIPPED", "NEW", "????", "SAME"};
  return words[static_cast<std::size_t>(row.verdict)];
}

Table nvbench_table(const Sweep& sweep) {
  Table table;
  for (const auto& [axis, value] : sweep.rows.front()->axes) table.columns.push_back({inert_text(axis)});
  for (const char* title : {"Ref Time", "Ref Noise", "Cmp Time", "Cmp Noise", "Diff", "%Diff"})
    table.columns.push_back({title, Column::Kind::number});
  table.columns.push_back({"Status"});
  for (const Row* row : sweep.rows) {
    std::vector<std::string>& cells = table.rows.emplace_back().cells;
    for (const auto& [axis, value] : row->axes) cells.push_back(value);
    for (const Side side : both_sides)
      cells.insert(cells.end(),
                   {nvbench_time(row->value[side], row->metric), nvbench_percentage(row->noise[side])});
    cells.push_back(row->ratio ? nvbench_time(*row->value.current - *row->value.previous, row->metric) : "");
    cells.push_back(row->ratio ? nvbench_percentage(*row->ratio - 1) : "");
    cells.push_back(nvbench_status(*row));
  }
  return table;
}

}  // namespace

std::string nvbench_report(const Report& report) {
  std::string text;
  for (const Sweep& sweep : sweeps_of(report)) {
    const std::string title = inert_text(sweep.name) == sweep.name ? sweep.name : code_span(sweep.name);
    text += fmt::format("{}# {}\n\n", text.empty() ? "" : "\n", title);
    if (!report.testbed.device.empty()) text += fmt::format("## {}\n\n", inert_text(report.testbed.device));
    text += markdown_table(nvbench_table(sweep));
  }
  return text + closing_remarks(report);
}

}  // namespace benchgate
