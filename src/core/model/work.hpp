#pragma once

#include <map>
#include <string>

namespace benchgate {

/// How a benchmark's work on the GPU compares between the sides, as a survey found it.
enum class Work {
  unknown,
  /// The same kernels, launches, copies and waits. Its arguments and its host code may still differ.
  same,
  different,
  /// The current side leaves some of it running after the benchmark's timer has stopped.
  escapes_timer,
  /// The current side has none any more.
  gone,
};

/// By the benchmark's name.
using Works = std::map<std::string, Work>;

}  // namespace benchgate
