#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/system/process.hpp"

namespace benchgate::machine_code {

/// Runs a script through sh, in one side's folder. This module opens no binary in any other way, so that
/// the caller decides whether a sandbox holds the tools. The two sides' scripts may run at once.
using RunScript = std::function<Completion(const std::string& script)>;

/// The script, with its arguments set.
std::string with_arguments(std::string_view script, const std::vector<std::string>& arguments);

}  // namespace benchgate::machine_code
