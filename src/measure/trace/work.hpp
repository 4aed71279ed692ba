#pragma once

#include <optional>

#include "core/model/sides.hpp"
#include "core/model/work.hpp"
#include "measure/trace/iteration.hpp"

namespace benchgate::trace {

/// One benchmark's own trace.
struct TracedBenchmark {
  const Trace* trace = nullptr;
  /// What it reported then, in the row's unit.
  double value = 0;
};

/// Empty for a side on which nothing repeats. If the current side no longer does any of the previous one's
/// work, and nothing in its place, it has an iteration that holds nothing.
Sides<std::optional<Iteration>> find_iterations(const Sides<TracedBenchmark>& sides, bool is_time);

Work compare_work(const Sides<TracedBenchmark>& sides, bool is_time);

}  // namespace benchgate::trace
