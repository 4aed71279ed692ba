#pragma once

#include <map>
#include <set>
#include <string>

namespace benchgate {

/// For each full name, one that fits a line: no namespaces or parameters, and only the template arguments
/// that tell these kernels apart. Where that leaves two alike, they are numbered.
std::map<std::string, std::string> short_kernel_names(const std::set<std::string>& names);

}  // namespace benchgate
