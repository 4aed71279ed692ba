#pragma once

#include <string>
#include <vector>

#include "core/model/project.hpp"

namespace benchgate::cli {

/// "-" is standard input.
ResultSet read_result_file(const std::string& path, const ReadOptions& options);

/// A file is one process. A folder has one in each of its files that is not hidden.
std::vector<ResultSet> read_processes(const std::string& path, const ReadOptions& options);

}  // namespace benchgate::cli
