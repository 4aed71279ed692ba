#include "core/model/policy.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/glob.hpp"
#include "core/util/units.hpp"

namespace benchgate {

bool Rule::applies_to(const BenchmarkId& id) const {
  return name_matches(suite, id.suite) && name_matches(match, id.name) && name_matches(metric, id.metric);
}

Gate Policy::gate_for(const BenchmarkId& id, bool is_detail) const {
  Gate gate{.enabled = !is_detail, .alert_lines = alert_lines};
  std::optional<double> unpaired_threshold;
  for (const Rule* candidate : rules.candidates(id.name)) {
    const Rule& rule = *candidate;
    if (!rule.applies_to(id)) continue;
    gate.threshold = rule.threshold.value_or(gate.threshold);
    gate.fail_at = rule.fail_at.value_or(gate.fail_at);
    gate.enabled = rule.gate.value_or(gate.enabled);
    if (rule.tolerance) gate.tolerance = rule.tolerance;
    if (rule.unpaired_threshold) unpaired_threshold = rule.unpaired_threshold;
  }
  gate.unpaired_threshold = unpaired_threshold.value_or(std::max(gate.unpaired_threshold, gate.threshold));
  return gate;
}

void Policy::override_threshold(double threshold) {
  rules.push_back({.threshold = threshold, .unpaired_threshold = threshold});
}

std::optional<std::string> renamed(const Rename& rename, std::string_view name) {
  const auto captures = capture_stars(rename.from, name);
  return captures ? std::optional(fill_stars(rename.to, *captures)) : std::nullopt;
}

std::vector<std::string> new_names(const Renames& renames, std::string_view name) {
  std::vector<std::string> names;
  for (const Rename* rename : renames.candidates(name)) {
    if (auto new_name = renamed(*rename, name)) names.push_back(std::move(*new_name));
  }
  return names;
}

std::optional<std::string> threshold_warning(double threshold) {
  if (threshold < 1) return std::nullopt;
  return fmt::format(R"(a threshold of {} allows a ratio of {:.3g}; for a ratio of {:.3g}, write "{}")",
                     format_percentage(threshold), 1 + threshold, threshold,
                     format_percentage(threshold - 1));
}

}  // namespace benchgate
