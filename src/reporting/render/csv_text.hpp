#pragma once

#include <string>
#include <string_view>

namespace benchgate {

/// A cell that a spreadsheet shows as text, and never takes for a formula.
std::string csv_text(std::string_view text);

}  // namespace benchgate
