#pragma once

#include <string>

#include "core/system/files.hpp"

namespace benchgate {

/// Shell commands that give a side its own caches of the kernels that are compiled at run time. Those that a
/// stale entry cannot fool go into `lasting`, and the rest into `temporary`.
std::string kernel_cache_exports(const fs::path& lasting, const fs::path& temporary);

}  // namespace benchgate
