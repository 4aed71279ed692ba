#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/explanation.hpp"
#include "core/system/files.hpp"

namespace benchgate::trace {

/// The totals of one kernel with one launch shape, of one kind and size of copy, or of one driver function.
struct Operation {
  ActivityKind kind = ActivityKind::kernel;
  /// An index into the trace's names.
  std::size_t name = 0;
  Usage usage;
};

struct Event {
  std::size_t operation = 0;
  /// The number of the driver's call that caused it.
  double call = 0;
  /// On the GPU's clock, in nanoseconds. A call on the host has only a duration.
  double start = 0;
  double duration = 0;
};

/// The calls between two CUDA events whose distance the program read.
struct TimedSpan {
  double first_call = 0;
  double last_call = 0;
};

/// What the tracer saw in one process.
struct Trace {
  /// As the binary has them.
  std::vector<std::string> symbols;
  /// The same, until they are demangled.
  std::vector<std::string> names;
  /// Of the whole run, in the order in which they first appeared.
  std::vector<Operation> operations;
  /// The end of the run, in the order in which the program asked for the work.
  std::vector<Event> timeline;
  std::vector<TimedSpan> timed_spans;
  /// The cubins whose kernels ran, in the order in which they were loaded.
  std::vector<std::string> cubins;
};

/// A trace comes from the measured program, so nothing in it is trusted. These throw InputError with the
/// reason why the program counts as not traced.
Trace read_trace(std::string_view text);
/// One for each process that worked on the GPU.
std::vector<Trace> read_trace_folder(const fs::path& folder, bool with_cubins);

}  // namespace benchgate::trace
