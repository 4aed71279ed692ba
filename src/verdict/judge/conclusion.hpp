#pragma once

#include "core/model/policy.hpp"

namespace benchgate {

/// Why a report may have nothing to compare and still not be an error.
enum class EmptyReason {
  none,
  /// The project's first run: the previous commit had no benchmarks yet.
  no_baseline,
  /// No suite's `paths` match the change.
  nothing_to_run,
};

/// The one gate. Its answer is the report's `passed`, from which the exit code, the check and the dashboard
/// all follow.
bool passes_gate(const Report& report, const Policy& policy);

/// Gives a report with all its rows and problems its verdict, and suggests renames.
void conclude(Report& report, const Policy& policy, EmptyReason empty_reason = EmptyReason::none);

/// For a report that has been concluded.
Expectation expect_faster(const Report& report);

/// A report that holds only the reason why nothing was measured.
Report error_report(Sides<Revision> revision, const std::string& testbed, Problem problem);

}  // namespace benchgate
