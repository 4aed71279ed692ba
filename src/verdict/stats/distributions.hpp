#pragma once

// Critical values: the variable lies further than this from zero with probability `alpha`.

namespace benchgate::stats {

double critical_t(double alpha, double degrees_of_freedom);

double critical_z(double alpha);

}  // namespace benchgate::stats
