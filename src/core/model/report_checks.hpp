#pragma once

#include "core/model/report.hpp"
#include "core/util/json.hpp"

namespace benchgate {

/// Neither empty nor too long.
bool has_valid_name(const Row& row);

inline constexpr int most_shards = 256;

/// For a report that somebody else wrote. They are far above what benchgate's own need.
inline constexpr JsonLimits foreign_report_limits{
    .list_length = 50'000, .values_at_once = 3'000'000, .values = 50'000'000};

/// For a report that somebody else wrote. Throws InputError unless its parts agree as they do in benchgate's
/// own, which the renderers rely on.
void check_report(const Report& report);

}  // namespace benchgate
