#pragma once

#include <functional>

#include "core/model/report.hpp"
#include "reporting/render/table.hpp"

namespace benchgate {

/// The chosen rows, those that matter most first.
Table row_table(const Report& report, const std::function<bool(const Row&)>& chosen);

}  // namespace benchgate
