#pragma once

#include <string>
#include <vector>

namespace benchgate {

/// For a script that failed in the sandbox: a line for each folder that has a program which the script or its
/// log names, and that the sandbox does not show. The sandbox may have run the system's program of that name
/// instead.
std::string mount_hints(const std::string& script, const std::string& log, const std::string& search_path,
                        const std::vector<std::string>& mounts);

}  // namespace benchgate
