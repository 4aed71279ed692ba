#include "verdict/judge/unused_rules.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/util/glob.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// The suites of the policy's file that may have benchmarks which the report does not show.
std::vector<std::string> unseen_suites(const Report& report, const Policy& policy) {
  std::set<std::string> seen;
  for (const Row& row : report.rows) seen.insert(row.id.suite);
  // Results that came from no suite can only be those of the file's one suite.
  if (policy.suites.size() == 1) seen.insert(policy.suites.front());
  for (const Problem& problem : report.problems) seen.erase(problem.suite);
  std::vector<std::string> unseen = policy.suites;
  std::erase_if(unseen, [&](const std::string& suite) { return seen.contains(suite); });
  return unseen;
}

std::string patterns_of(const Rule& rule) {
  std::vector<std::string> keys;
  for (const auto& [key, pattern] :
       {std::pair("suite", rule.suite), std::pair("match", rule.match), std::pair("metric", rule.metric)}) {
    if (pattern != "*") keys.push_back(fmt::format(R"({} = "{}")", key, abbreviate(printable(pattern), 200)));
  }
  return fmt::to_string(fmt::join(keys, " and "));
}

}  // namespace

void note_unused_rules(Report& report, const Policy& policy) {
  if (report.rows.empty() || report.interrupted || policy.rules.empty()) return;
  std::set<const Rule*> used;
  for (const Row& row : report.rows) {
    for (const std::string& name : {row.id.name, row.previous_name}) {
      if (name.empty()) continue;
      for (const Rule* rule : policy.rules.candidates(name)) {
        if (!used.contains(rule) && rule->applies_to({row.id.suite, name, row.id.metric})) used.insert(rule);
      }
    }
  }
  const std::vector<std::string> unseen = unseen_suites(report, policy);
  constexpr std::size_t most_named = 10;
  std::size_t unused = 0;
  for (const Rule& rule : policy.rules) {
    const auto is_covered = [&](const std::string& suite) { return name_matches(rule.suite, suite); };
    if (used.contains(&rule) || std::ranges::any_of(unseen, is_covered) || ++unused > most_named) continue;
    report.notes.push_back(fmt::format("The rule with {} applies to no benchmark here.", patterns_of(rule)));
  }
  if (unused > most_named)
    report.notes.push_back(fmt::format("The same holds for {}.", counted(unused - most_named, "more rule")));
}

}  // namespace benchgate
