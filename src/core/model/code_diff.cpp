#include "core/model/code_diff.hpp"

#include <algorithm>
#include <numeric>

namespace benchgate {

bool CodeDiff::covers(const std::string& suite) const {
  return suites.empty() || std::ranges::count(suites, suite) > 0;
}

std::size_t CodeDiff::total() const {
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

CodeStatus CodeDiff::status() const {
  const std::size_t signatures = (*this)[KernelStatus::signature];
  if (signatures + (*this)[KernelStatus::identical] < total()) return CodeStatus::changed;
  if (!gaps.empty() || total() == 0) return CodeStatus::not_compared;
  return signatures > 0 ? CodeStatus::signature : CodeStatus::identical;
}

}  // namespace benchgate
