#include "reporting/forge/check.hpp"

namespace benchgate {

CheckState check_state_of(const Report& report) {
  if (!report.passed) return CheckState::failure;
  const bool has_gaps = report.verdict == ReportVerdict::incomplete ||
                        report.verdict == ReportVerdict::unconfirmed ||
                        report.verdict == ReportVerdict::error || !report.problems.empty();
  return has_gaps ? CheckState::neutral : CheckState::success;
}

}  // namespace benchgate
