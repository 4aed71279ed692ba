#pragma once

#include "adapters/formats/readers.hpp"

namespace benchgate {

/// Turns what a reader found into one result for each benchmark, with times in nanoseconds. One name in two
/// scopes is two benchmarks; in one scope, it is a repetition. Throws InputError past the limits.
Results normalise_results(Results found, const ReadOptions& options);

}  // namespace benchgate
