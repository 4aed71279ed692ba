#include "adapters/formats/heading.hpp"

#include <re2/re2.h>

#include "core/util/units.hpp"

namespace benchgate {
namespace {

std::optional<Better> direction_in_words(const std::string& title) {
  static const RE2 lower(
      R"((?i)(?:^|[^a-z])(?:(?:run|wall|cpu|gpu)?time|duration|latency|elapsed)(?:$|[^a-z]))");
  static const RE2 higher(R"((?i)(?:^|[^a-z])(?:throughput|bandwidth|bw|speed-?up)(?:$|[^a-z]))");
  const bool says_lower = RE2::PartialMatch(title, lower);
  if (says_lower == RE2::PartialMatch(title, higher)) return std::nullopt;
  return says_lower ? Better::lower : Better::higher;
}

/// The longest ending that is a unit, as in "bw_GB_per_s" or "mean ms".
std::string unit_at_end(const std::string& title) {
  static const RE2 rate(R"((?i)([kmgt]i?b|bytes|ops|items|tokens|[kmgt]?flops?)_(s|sec))");
  for (std::size_t start = 0; start < title.size();) {
    std::string ending = title.substr(start);
    std::string amount;
    std::string per;
    if (RE2::FullMatch(ending, rate, &amount, &per)) return amount.append("/").append(per);
    // Alone, these letters name a dimension or a statistic more often than a unit.
    const bool is_doubtful =
        ending == "min" || ending == "Min" || ending == "MIN" || (start == 0 && ending.size() == 1);
    const std::size_t gap = ending.find_first_of("_ ");
    const bool is_one_word = gap == std::string::npos || ending.substr(gap + 1).starts_with("per");
    if (is_one_word && !is_doubtful && direction_of(ending)) return ending;
    if (gap == std::string::npos) break;
    start += gap + 1;
  }
  return {};
}

}  // namespace

Heading read_heading(const std::string& title) {
  static const RE2 bracketed(R"(.*[(\[]([^()\[\]]+)[)\]]+)");
  constexpr std::size_t longest = 200;
  if (title.size() > longest) return {};
  Heading heading;
  if (!RE2::FullMatch(title, bracketed, &heading.unit)) heading.unit = unit_at_end(title);
  heading.better = direction_of(heading.unit);
  if (const auto worded = direction_in_words(title)) {
    heading.is_contradictory = heading.better && heading.better != worded;
    heading.better = heading.is_contradictory ? std::nullopt : worded;
  }
  return heading;
}

}  // namespace benchgate
