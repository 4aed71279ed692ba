#pragma once

#include "core/model/calibration.hpp"

namespace benchgate {

/// From a report that compared a revision with itself and retired nothing.
Calibration calibrate(const Report& self_comparison);

}  // namespace benchgate
