#pragma once

#include <set>

#include "adapters/discover/python_layout.hpp"

namespace benchgate {

/// Suites for the scripts and tests that call a timer or run a perf_report, apart from the files that are
/// `taken`. Those that cannot be proposed become the survey's remarks.
std::vector<Proposal> script_proposals(const Survey& survey, const PythonLayout& layout,
                                       const std::set<fs::path>& taken);

}  // namespace benchgate
