#pragma once

#include "core/model/report.hpp"

namespace benchgate {

/// Neither empty nor too long.
bool has_valid_name(const Row& row);

inline constexpr int most_shards = 256;

/// For a report that somebody else wrote. Throws InputError unless its parts agree as they do in benchgate's
/// own, which the renderers rely on.
void check_report(const Report& report);

}  // namespace benchgate
