#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"
#include "core/util/glob.hpp"
#include "core/util/text.hpp"
#include "core/util/units.hpp"
#include "reporting/render/document.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {
namespace {

std::string calibration_json(const Calibration& calibration) {
  OrderedJson rows = OrderedJson::array();
  for (const Sensitivity& one : calibration.benchmarks) {
    rows.push_back(id_fields(one.id));
    rows.back().update({{"unit", one.metric.unit()},
                        {"value", number_or_null(one.value)},
                        {"noise", number_or_null(one.noise)},
                        {"smallest_change", number_or_null(one.smallest_change)},
                        {"threshold", one.threshold},
                        {"too_noisy", one.too_noisy},
                        {"note", text_or_null(one.note)}});
  }
  return dump_json({{"schema", "benchgate.calibration/1"},
                    {"testbed", testbed_fields(calibration.testbed)},
                    {"commit", text_or_null(calibration.revision.commit)},
                    {"rounds", calibration.rounds},
                    {"benchmarks", rows}});
}

Table sensitivity_table(std::vector<Sensitivity> benchmarks) {
  std::ranges::stable_sort(benchmarks, std::greater{},
                           [](const Sensitivity& one) { return one.smallest_change.value_or(INFINITY); });
  using enum Column::Kind;
  Table table{{{"", text},
               {"Benchmark", name},
               {"Value", number},
               {"Noise", number},
               {"Smallest change", number},
               {"Threshold", number},
               {"Note", prose}}};
  const auto percentage = [](std::optional<double> value) { return value ? format_percentage(*value) : ""; };
  const bool with_suite = spans_suites(benchmarks);
  for (const Sensitivity& one : benchmarks) {
    table.rows.push_back(
        {{!one.smallest_change ? "unknown"
          : one.too_noisy      ? "too noisy"
                               : "ok",
          display_name(one.id, with_suite), format_value(one.value, one.metric), percentage(one.noise),
          percentage(one.smallest_change), percentage(one.threshold), one.note},
         one.too_noisy ? Tone::caution : Tone::plain});
  }
  table.drop_empty_columns();
  return table;
}

std::string ungating_rules(const Calibration& calibration) {
  std::string rules;
  const bool with_suite = spans_suites(calibration.benchmarks);
  const bool with_metric = std::ranges::any_of(calibration.benchmarks, [&](const Sensitivity& one) {
    return one.id.metric != calibration.benchmarks.front().id.metric;
  });
  for (const Sensitivity& one : calibration.benchmarks) {
    if (!one.too_noisy || !one.smallest_change) continue;
    rules += rules.empty() ? "[[rule]]\n" : "\n[[rule]]\n";
    if (with_suite) rules += fmt::format("suite = {}\n", toml_string(escape_glob(one.id.suite)));
    if (with_metric) rules += fmt::format("metric = {}\n", toml_string(escape_glob(one.id.metric)));
    rules += fmt::format("match = {}\ngate = false\n", toml_string(escape_glob(one.id.name)));
  }
  return rules;
}

}  // namespace

std::string render_calibration(const Calibration& calibration, const RenderOptions& options) {
  if (options.format == Format::json) return calibration_json(calibration);
  const auto usable = std::ranges::count(calibration.benchmarks, false, &Sensitivity::too_noisy);
  Document document(options);
  document.add_heading(fmt::format("benchgate: {} of {} steady enough to gate on", usable,
                                   counted(calibration.benchmarks.size(), "benchmark")));
  document.add_table(sensitivity_table(calibration.benchmarks));
  document.add_paragraph(fmt::format(
      "Noise is how much the ratio varies from round to round. A comparison of {} tells the smallest change "
      "from noise nine times in ten, and reports it if it is beyond the threshold. A smaller one may be "
      "missed.",
      counted(calibration.rounds, "round")));
  if (const std::string rules = ungating_rules(calibration); !rules.empty()) {
    document.add_paragraph(
        "Raise max_rounds and budget, or add this to benchgate.toml to report the noisy ones without "
        "gating:");
    document.add_code(rules, "toml");
  }
  return document.text();
}

}  // namespace benchgate
