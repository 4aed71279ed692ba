#pragma once

#include <map>
#include <memory>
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
  /// Its time, less that during which earlier work was still running.
  double busy_nanoseconds = 0;
  /// The number of the file that has its code.
  std::uint64_t cubin = 0;
};

struct Event {
  std::size_t operation = 0;
  /// The number of the driver's call that caused it.
  double call = 0;
  /// In nanoseconds.
  double start = 0;
  double duration = 0;
  /// From the host's call to the start.
  double wait = 0;
};

/// The calls between two CUDA events whose distance the program read.
struct TimedSpan {
  double first_call = 0;
  double last_call = 0;
};

/// A stretch of a process that belongs to one benchmark. It lasts until the next one.
struct Part {
  std::string label;
  double first_call = 0;
  double nanoseconds = 0;
};

/// What the tracer saw in one process, or in one part of it.
struct Trace {
  /// As the binary has them.
  std::vector<std::string> symbols;
  /// The same, until they are demangled.
  std::vector<std::string> names;
  /// Of the whole run, in the order in which they first appeared.
  std::vector<Operation> operations;
  /// The end of each part, in the order in which the program asked for the work.
  std::vector<Event> timeline;
  std::vector<TimedSpan> timed_spans;
  /// The cubins whose kernels ran, by those kernels' `code`.
  std::map<std::uint64_t, std::shared_ptr<const std::string>> cubins;
  std::vector<Part> parts;
  /// How often the harness's mark had been printed when the process ended.
  std::size_t marks = 0;
  /// For how long the GPU waited between work that repeats.
  double idle_nanoseconds = 0;
  double peak_bytes = 0;
  std::map<std::string, std::string> libraries;
};

/// A trace comes from the measured program, so nothing in it is trusted. These throw InputError with the
/// reason why the program counts as not traced.
Trace read_trace(std::string_view text);
/// A trace of that part alone.
Trace part_of(const Trace& trace, std::size_t part);

/// One for each process that worked on the GPU.
std::vector<Trace> read_trace_folder(const fs::path& folder, bool with_cubins);

}  // namespace benchgate::trace
