#include "reporting/render/trace_report.hpp"

#include <fmt/format.h>

#include "core/model/explanation_json.hpp"
#include "core/util/text.hpp"
#include "reporting/render/document.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/why_wording.hpp"

namespace benchgate {
namespace {

std::string launch_text(const Activity& activity, bool has_both) {
  const auto& [previous, current] = activity.usage;
  if (has_both && previous.launch && current.launch)
    return fmt::to_string(fmt::join(launch_changes(activity), ", "));
  const std::optional<LaunchShape>& launch = current.launch ? current.launch : previous.launch;
  if (!launch) return {};
  return fmt::format("grid {}, block {}, {}{}", format_extent(launch->grid), format_extent(launch->block),
                     counted(launch->registers, "register"),
                     launch->shared_bytes == 0 ? "" : ", " + format_bytes(launch->shared_bytes) + " shared");
}

TableRow activity_row(const Activity& activity, bool has_both) {
  const auto figure = [&](const auto& format) {
    const std::string before = format(activity.usage.previous);
    const std::string after = format(activity.usage.current);
    return has_both && before != after ? before + " → " + after : after;
  };
  const auto& [previous, current] = activity.usage;
  const bool has_ratio = previous.nanoseconds > 0 && current.nanoseconds > 0;
  return {{std::string(name_of(activity.kind)), activity.short_name,
           figure([](const Usage& usage) { return format_number(usage.count); }),
           figure([](const Usage& usage) { return format_time(usage.nanoseconds); }),
           has_ratio ? format_ratio(current.nanoseconds / previous.nanoseconds) : "",
           previous.bytes + current.bytes == 0 ? "" : figure([](const Usage& usage) {
             return format_bytes(usage.bytes);
           }),
           launch_text(activity, has_both)}};
}

}  // namespace

std::string render_trace(TraceReport report, const RenderOptions& options) {
  add_short_names(report.activities);
  if (options.format == Format::json) return trace_report_to_json(report);
  const bool has_both = !report.commands.previous.empty();
  using enum Column::Kind;
  Table table{{{"", text},
               {"Name", name},
               {"Count", number},
               {"Time", number},
               {"Ratio", number},
               {"Size", number},
               {"Launch", prose}}};
  for (const Activity& activity : report.activities) table.rows.push_back(activity_row(activity, has_both));
  table.drop_empty_columns();
  const std::string advice =
      has_both ? "Each command ran once, so a small difference may be noise. For a verdict, give them to "
                 "benchgate ab with --tool trace."
               : "Synchronisations and allocations take the host's time, and the rest the GPU's.";
  Document document(options);
  document.add_table(table);
  document.add_paragraph(advice);
  return document.text();
}

}  // namespace benchgate
