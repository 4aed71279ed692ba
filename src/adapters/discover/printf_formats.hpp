#pragma once

#include <optional>
#include <string>

namespace benchgate {

/// A `pattern` for the times or rates that this C or C++ source prints with printf, if it prints any.
std::optional<std::string> pattern_for_printf_calls(const std::string& code);

}  // namespace benchgate
