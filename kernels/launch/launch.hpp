#pragma once

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// One thread that does nothing, so that all its cost is the launch. On the host, a call.
void launch_empty(Host);
void launch_empty(Gpu);

}  // namespace benchgate::kernels
