#include "adapters/formats/identity.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string name_in_scope(const Result& result) {
  std::string key;
  key.reserve(result.scope.size() + result.id.suite.size() + result.id.metric.size() + result.id.name.size() +
              4);
  for (const std::string* part : {&result.scope, &result.id.suite, &result.id.metric, &result.id.name})
    key.append(*part) += '\0';
  return key;
}

Axes chosen(const Axes& parameters, const std::vector<bool>& is_shown) {
  Axes axes;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (is_shown[i]) axes.push_back(parameters[i]);
  }
  return axes;
}

std::vector<bool> telling_parameters(std::span<const std::size_t> group, std::span<const Axes> parameters,
                                     std::size_t certain) {
  std::vector<bool> is_shown(parameters[group.front()].size());
  std::vector<std::string> keys(group.size());
  const auto distinct = [](const std::vector<std::string>& texts) {
    return std::set<std::string_view>(texts.begin(), texts.end()).size();
  };
  for (std::size_t i = 0; i < is_shown.size() && group.size() > 1; ++i) {
    std::vector<std::string> values;
    std::vector<std::string> longer = keys;
    for (std::size_t row = 0; row < group.size(); ++row)
      longer[row] += '\0' + values.emplace_back(parameters[group[row]][i].second);
    is_shown[i] = i < certain ? distinct(values) > 1 : distinct(longer) > distinct(keys);
    keys = std::move(longer);
  }
  return is_shown;
}

void show_parameters(Result& result, const Axes& parameters, std::vector<bool> is_shown) {
  const std::string bare = result.id.name;
  result.axes = chosen(parameters, is_shown);
  result.id.name = with_axes(bare, result.axes);
  result.stable_name = with_axes(bare, parameters);
  add_alias(result, bare);
  add_alias(result, with_axes(bare, parameters));
  // A sweep usually gains or loses one parameter at a time. The bound keeps a very wide table cheap.
  constexpr std::size_t most = 40;
  for (std::size_t i = 0; i < std::min(most, is_shown.size()); ++i) {
    is_shown[i].flip();
    add_alias(result, with_axes(bare, chosen(parameters, is_shown)));
    is_shown[i].flip();
  }
}

}  // namespace

void add_alias(Result& result, std::string alias) {
  if (alias != result.id.name && std::ranges::find(result.aliases, alias) == result.aliases.end())
    result.aliases.push_back(std::move(alias));
}

void add_qualifier(Result& result, const std::string& qualifier, bool is_shown) {
  const std::size_t count = result.aliases.size();
  result.aliases.reserve(2 * count + 1);
  for (std::size_t i = 0; i < count; ++i) result.aliases.push_back(result.aliases[i] + qualifier);
  result.aliases.push_back(result.id.name + qualifier);
  if (!is_shown) return;
  result.stable_name = result.own_name();
  std::swap(result.id.name, result.aliases.back());
}

void set_ordinal(Result& result, int ordinal) {
  if (ordinal == 1) return;
  const std::string suffix = fmt::format(" #{}", ordinal);
  result.ordinal = ordinal;
  result.stable_name = result.own_name();
  result.id.name += suffix;
  for (std::string& alias : result.aliases) alias += suffix;
}

void number_namesakes(std::span<Result> results) {
  std::unordered_map<std::string, int> occurrences(results.size());
  for (Result& result : results) set_ordinal(result, ++occurrences[name_in_scope(result)]);
}

void refuse_namesakes(std::span<const Result> results, std::string_view remedy) {
  constexpr std::size_t most_named = 5;
  std::unordered_map<std::string, int> occurrences(results.size());
  std::vector<std::string> names;
  for (const Result& result : results) {
    if (++occurrences[name_in_scope(result)] == 2)
      names.push_back('"' + abbreviate(printable(result.id.name), 100) + '"');
  }
  if (names.empty()) return;
  const std::size_t named = std::min(names.size(), most_named);
  throw InputError(fmt::format(
      "nothing tells apart the rows named {}{}; {}", fmt::join(std::span(names).first(named), ", "),
      names.size() > named ? fmt::format(" and {} more", names.size() - named) : "", remedy));
}

void add_scopes(std::span<Result> results) {
  std::unordered_set<std::string> clashing;
  if (std::ranges::any_of(results,
                          [&](const Result& result) { return result.scope != results.front().scope; })) {
    std::unordered_map<std::string_view, std::string_view> first_scope;
    for (const Result& result : results) {
      if (!result.scope.empty() &&
          first_scope.try_emplace(result.id.name, result.scope).first->second != result.scope)
        clashing.insert(result.id.name);
    }
  }
  for (Result& result : results) {
    if (!result.scope.empty())
      add_qualifier(result, " (" + result.scope + ')', clashing.contains(result.id.name));
  }
}

void add_parameters(std::span<Result> results, std::span<const Axes> parameters, std::size_t certain) {
  if (parameters.empty() || parameters.front().empty()) return;
  std::unordered_map<std::string, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < results.size(); ++i) groups[results[i].id.name].push_back(i);
  for (const auto& [name, group] : groups) {
    const std::vector<bool> is_shown = telling_parameters(group, parameters, certain);
    for (const std::size_t row : group) show_parameters(results[row], parameters[row], is_shown);
  }
}

std::string with_axes(std::string name, const Axes& axes) {
  for (const auto& [axis, value] : axes) name.append("/").append(axis).append("=").append(value);
  return name;
}

}  // namespace benchgate
