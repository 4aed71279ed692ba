#include "kernels/launch/launch.hpp"

namespace benchgate::kernels {

void launch_empty(Host) {}

}  // namespace benchgate::kernels
