#pragma once

#include <span>
#include <vector>

#include "core/model/report.hpp"

namespace benchgate {

/// A few renames that would pair removed rows with new ones.
std::vector<Rename> suggest_renames(std::span<const Row> rows);

}  // namespace benchgate
