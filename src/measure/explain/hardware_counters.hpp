#pragma once

#include "measure/explain/measured_suite.hpp"
#include "measure/trace/counters.hpp"

namespace benchgate {

/// A row's explanation, while it is being made.
struct RowCause {
  Row* row;
  Explanation explanation{Cause::not_traced};
  /// Of the blamed kernel, within the trace that blamed it.
  Sides<std::optional<trace::LaunchChoice>> launches;
  /// That trace was only a part of its process's.
  bool is_from_part = false;
  bool lacks_gpu_work = false;
};

/// Profiles each blamed kernel once, for the first row that blames it, while there is time. Any other row
/// gets the command that would.
void add_counters(const Session& session, const MeasuredSuite& measured, std::span<RowCause> causes);

}  // namespace benchgate
