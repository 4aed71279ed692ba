#include "core/model/result_pattern.hpp"

#include <set>

#include <fmt/core.h>
#include <re2/re2.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view example_pattern = R"('(?P<name>\w+): (?P<value>[\d.]+) (?P<unit>ms)')";

std::string_view remedy_for_syntax(const RE2& pattern) {
  switch (pattern.error_code()) {
    case RE2::ErrorBadPerlOp:
      return "name a group as in (?P<value>...), and use no look-ahead or look-behind";
    case RE2::ErrorBadNamedCapture:
      return "give each group a name of its own, made of letters, digits and underscores";
    case RE2::ErrorBadEscape:
      return "use RE2's syntax, which has no back-references";
    default:
      return R"(to match one of ( ) [ ] * + ? as it is, put a backslash before it)";
  }
}

bool has_group(const RE2& pattern, const std::string& kind) {
  return !labelled_groups(pattern.NamedCapturingGroups(), kind).empty();
}

std::optional<std::string> fault_in_expression(const RE2& pattern) {
  if (!pattern.ok()) {
    return fmt::format("the pattern is no valid regular expression ({}); {}", printable(pattern.error()),
                       remedy_for_syntax(pattern));
  }
  std::set<std::string> names;
  for (const auto& [index, name] : pattern.CapturingGroupNames()) {
    if (!names.insert(name).second)
      return fmt::format("the pattern has two groups named {}; give each a name of its own", name);
  }
  if (has_group(pattern, "value")) return std::nullopt;
  return fmt::format("the pattern has no group named value; put one around the number, as in {}",
                     example_pattern);
}

}  // namespace

std::map<int, std::string> labelled_groups(const std::map<std::string, int>& groups,
                                           const std::string& kind) {
  std::map<int, std::string> labels;
  for (const auto& [group, number] : groups) {
    if (group == kind) labels[number] = "";
    // Beside a plain value, a group such as value_type is an axis.
    if (!group.starts_with(kind + '_') || groups.contains("value")) continue;
    const std::string label = group.substr(kind.size() + 1);
    if (groups.contains("value_" + label)) labels[number] = label;
  }
  return labels;
}

std::optional<PatternFault> settle_pattern(ReadOptions& options) {
  if (options.pattern.empty()) {
    if (options.tool == Tool::pattern)
      return {{"tool", fmt::format("this tool needs a pattern, such as {}", example_pattern)}};
    if (options.unit.empty()) return std::nullopt;
    return {
        {"unit", "a unit is only for the values that a pattern reads; add a pattern, or remove the unit"}};
  }
  if (options.tool.value_or(Tool::pattern) != Tool::pattern) {
    return {{"pattern", fmt::format("a pattern and the tool {} are two ways to read results; remove one",
                                    name_of(*options.tool))}};
  }
  options.tool = Tool::pattern;
  const RE2 pattern(options.pattern, RE2::Quiet);
  if (const auto fault = fault_in_expression(pattern)) return {{"pattern", *fault}};
  if (!options.unit.empty() || has_group(pattern, "unit")) return std::nullopt;
  return {
      {"pattern",
       "nothing gives the unit of the pattern's values; add a group such as (?P<unit>ms), or set the unit "
       "beside the pattern"}};
}

}  // namespace benchgate
