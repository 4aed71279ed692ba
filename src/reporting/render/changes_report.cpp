#include "reporting/render/changes_report.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"
#include "core/util/text.hpp"
#include "reporting/render/document.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {

OrderedJson changes_fields(std::span<const Change> changes) {
  OrderedJson list = OrderedJson::array();
  for (const Change& change : changes) {
    list.push_back(id_fields(change.id));
    list.back().update({{"verdict", name_of(change.verdict)},
                        {"kind", name_of(change.kind)},
                        {"from_commit", change.commit.previous},
                        {"to_commit", change.commit.current},
                        {"unit", change.metric.unit()},
                        {"before", change.level.previous},
                        {"after", change.level.current},
                        {"ratio", number_or_null(change.ratio())},
                        {"confirmed", change.confirmed}});
    if (change.definition_changed) list.back()["definition_changed"] = true;
    if (!change.seen_at.empty()) list.back()["seen_at"] = change.seen_at;
  }
  return list;
}

std::string render_changes(std::span<const Change> changes, std::span<const TestbedChange> testbed_changes,
                           const RenderOptions& options) {
  if (options.format == Format::json) {
    OrderedJson marks = OrderedJson::array();
    for (const auto& [commit, libraries] : testbed_changes) {
      marks.push_back({{"from_commit", commit.previous}, {"to_commit", commit.current}});
      if (!libraries.empty()) marks.back()["libraries"] = libraries;
    }
    return dump_json({{"schema", "benchgate.changes/1"},
                      {"changes", changes_fields(changes)},
                      {"testbed_changes", marks}});
  }
  using enum Column::Kind;
  Table table{{{"", text},
               {"Commits", text},
               {"Benchmark", name},
               {"Before", number},
               {"After", number},
               {"Ratio", number},
               {"Kind", text}}};
  const bool with_suite = spans_suites(changes);
  for (const Change& change : changes) {
    table.rows.push_back(
        {{std::string(name_of(change.verdict)),
          fmt::format("{}..{}", short_commit(change.commit.previous), short_commit(change.commit.current)),
          display_name(change.id, with_suite), format_value(change.level.previous, change.metric),
          format_value(change.level.current, change.metric),
          change.ratio() ? format_ratio(*change.ratio()) : "",
          change.confirmed ? std::string(name_of(change.kind)) : "step, to be confirmed"},
         !change.confirmed                      ? Tone::caution
         : change.verdict == Verdict::regressed ? Tone::bad
                                                : Tone::good});
  }
  const bool all_lasted = std::ranges::all_of(
      changes, [](const Change& change) { return change.confirmed && change.kind != ChangeKind::run; });
  Document document(options);
  if (changes.empty()) {
    document.add_paragraph("benchgate: no lasting change in this history");
  } else {
    document.add_heading(fmt::format("benchgate: {}, newest first",
                                     counted(changes.size(), all_lasted ? "lasting change" : "change")));
  }
  document.add_table(table);
  for (const auto& [commit, libraries] : testbed_changes) {
    document.add_paragraph(fmt::format("{} changed in {}..{}, so no step there is put down to a commit.",
                                       libraries.empty() ? "The device, its driver or the toolkit"
                                                         : fmt::format("The libraries ({})", libraries),
                                       short_commit(commit.previous), short_commit(commit.current)));
  }
  return document.text();
}

}  // namespace benchgate
