#pragma once

#include "adapters/formats/result_format.hpp"

namespace benchgate {

Results read_nvbench_csv(const Lines& lines, const ReadOptions& options);

}  // namespace benchgate
