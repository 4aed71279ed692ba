#include "forge/report_status.hpp"

#include <algorithm>

#include "render/report_wording.hpp"

namespace benchgate {
namespace {

bool something_is_broken(const Report& report) {
  return std::ranges::any_of(report.rows,
                             [](const Row& row) { return row.gated && row.verdict == Verdict::failed; }) ||
         std::ranges::any_of(report.problems,
                             [](const Problem& problem) { return problem.step != Step::benchmark; });
}

}  // namespace

CommitStatus status_for(const Report& report) {
  return {report.passed && !something_is_broken(report) ? StatusState::success : StatusState::failure,
          headline(report)};
}

}  // namespace benchgate
