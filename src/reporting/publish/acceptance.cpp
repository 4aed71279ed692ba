#include "reporting/publish/acceptance.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/system/crypto.hpp"
#include "core/util/text.hpp"
#include "verdict/judge/regression_rules.hpp"

namespace benchgate {
namespace {

/// It stands for all the findings that did not fit into a text.
constexpr const char* any_other = "*";
/// For a change from or to zero, and a benchmark that is skipped.
constexpr double endless = 1e300;

std::string digest_of(std::string_view kind, const std::string& suite, const std::string& name = {},
                      const std::string& metric = {}) {
  return sha256_hex(std::string(kind) + '\0' + suite + '\0' + name + '\0' + metric).substr(0, 10);
}

/// Accepting that a benchmark is skipped accepts no slowdown of it.
std::string key_of(const Row& row, const std::string& name) {
  return digest_of(row.verdict == Verdict::skipped ? "skipped" : "slower", row.id.suite, name, row.id.metric);
}

/// Whatever else fails a report, which has no size.
std::vector<std::string> gaps_of(const Report& report) {
  std::vector<std::string> keys;
  if (report.passed && !report.acceptance) return keys;
  for (const Problem& problem : report.problems) {
    if (problem.stops_suite()) keys.push_back(digest_of("broken", problem.suite));
  }
  for (const Row& row : report.rows) {
    if (row.gated && row.lacks_working_baseline()) keys.push_back(digest_of("broken", row.id.suite));
  }
  if (keys.empty() && !reports_slowdown(report)) keys.push_back(digest_of(name_of(report.verdict), ""));
  return keys;
}

}  // namespace

void Findings::add(const Row& row) {
  double& size = sizes[key_of(row, row.id.name)];
  size = std::max(size, std::min(row.worsening().value_or(endless), endless));
}

void Findings::add(const Report& report) {
  for (const Row& row : report.rows) {
    if (row.fails_report() && !row.newly_fails()) add(row);
  }
  for (const std::string& key : gaps_of(report)) sizes[key] = endless;
}

bool Findings::covers(const Row& row) const {
  return !row.newly_fails() &&
         std::ranges::any_of(
             std::array{key_of(row, row.id.name), key_of(row, row.previous_name), std::string(any_other)},
             [&](const std::string& key) {
               const auto known = sizes.find(key);
               return known != sizes.end() &&
                      (known->second >= endless || is_about_as_large(row, known->second));
             });
}

bool Findings::covers(const Report& report) const {
  return std::ranges::all_of(report.rows,
                             [&](const Row& row) { return !row.fails_report() || covers(row); }) &&
         std::ranges::all_of(gaps_of(report), [&](const std::string& key) { return sizes.contains(key); });
}

std::string Findings::to_text() const {
  std::vector<std::pair<std::string, double>> largest_first(sizes.begin(), sizes.end());
  std::ranges::stable_sort(largest_first, std::greater{}, [](const auto& entry) { return entry.second; });
  constexpr std::size_t longest_entry = 24;
  std::string text;
  for (const auto& [key, size] : largest_first) {
    const bool is_last = text.size() + 2 * longest_entry > most_text_bytes;
    text += fmt::format("{}={:.5g},", is_last ? any_other : key, size);
    if (is_last) break;
  }
  return text;
}

Findings Findings::from_text(std::string_view text) {
  Findings findings;
  for (const std::string& entry : split(text, ',')) {
    const auto parts = split(entry, '=');
    if (const auto size = parts.size() == 2 ? parse_number(parts[1]) : std::nullopt)
      findings.sizes.emplace(parts[0], *size);
  }
  return findings;
}

bool can_be_accepted(const Report& report) {
  const auto breaks_current = [](const Problem& problem) {
    return problem.shows_wrong_code() || (problem.stops_suite() && problem.side != Side::previous);
  };
  const auto works = [](const Row& row) { return row.status.current != Status::failed; };
  return !report.passed && !report.interrupted && std::ranges::none_of(report.problems, breaks_current) &&
         std::ranges::none_of(report.rows, [](const Row& row) { return row.gated && row.newly_fails(); }) &&
         std::ranges::any_of(report.rows, works);
}

bool apply_grant(Report& report, const Grant& grant) {
  if (!can_be_accepted(report) || (grant.reported && !grant.reported->covers(report))) return false;
  report.passed = true;
  report.acceptance = {grant.by, grant.reason, !grant.reported};
  return true;
}

}  // namespace benchgate
