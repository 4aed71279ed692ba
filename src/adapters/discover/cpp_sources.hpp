#pragma once

#include <optional>
#include <string>

#include "core/model/tool.hpp"

// What C++ source text shows about its benchmarks. Some harnesses are only headers, so nothing that is linked
// tells.

namespace benchgate {

std::optional<Tool> harness_in_source(const std::string& code);

/// The harnesses that it knows, for a sentence: "A, B or C".
std::string cpp_harness_titles();

/// The argument that makes a Catch2 program run these sources' benchmarks, even hidden ones, and as little
/// else as it can. Empty if it needs none.
std::string catch2_test_spec(const std::string& code);

}  // namespace benchgate
