#include "forge/check.hpp"

#include <algorithm>

namespace benchgate {
namespace {

bool something_is_broken(const Report& report) {
  return std::ranges::any_of(report.rows,
                             [](const Row& row) { return row.gated && row.verdict == Verdict::failed; }) ||
         std::ranges::any_of(report.problems,
                             [](const Problem& problem) { return problem.step != Step::benchmark; });
}

}  // namespace

CheckState check_state_of(const Report& report) {
  if (!report.passed || something_is_broken(report)) return CheckState::failure;
  return report.verdict == ReportVerdict::incomplete ? CheckState::neutral : CheckState::success;
}

}  // namespace benchgate
