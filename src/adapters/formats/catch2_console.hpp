#pragma once

#include "adapters/formats/result_format.hpp"

namespace benchgate {

Results read_catch2_console(const Lines& lines, const ReadOptions& options);

}  // namespace benchgate
