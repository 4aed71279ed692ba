#pragma once

#include "model/calibration.hpp"

namespace benchgate {

/// From a report that compared a revision with itself, in as many rounds as a real comparison may take.
Calibration calibrate(const Report& self_comparison);

}  // namespace benchgate
