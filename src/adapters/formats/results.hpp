#pragma once

#include <optional>
#include <string>

#include "core/model/project.hpp"
#include "core/model/result.hpp"

namespace benchgate {

/// Reads a result file's bytes. There is at least one benchmark.
/// Throws InputError, with a message that starts with `source`.
ResultSet read_results(std::string bytes, const std::string& source, const ReadOptions& options);

/// benchgate.results/1, described by schemas/results.schema.json.
std::string results_to_json(const ResultSet& results);

/// Throws InputError, with the likely fix.
Tool parse_tool(std::string_view name);

}  // namespace benchgate
