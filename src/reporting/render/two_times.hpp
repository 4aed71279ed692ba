#pragma once

#include <optional>

#include "core/model/report.hpp"

namespace benchgate {

/// For people, a benchmark with a `gpu_time` is one row: the time that matters more, with a note on the
/// other. Nothing if no benchmark has two.
std::optional<Report> with_one_row_each(const Report& report);

}  // namespace benchgate
