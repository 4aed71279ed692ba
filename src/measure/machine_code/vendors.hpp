#pragma once

#include <string_view>
#include <vector>

#include "measure/machine_code/kernel.hpp"

// Each reads a part of what disassemble.sh prints. Functions have no `name` yet.

namespace benchgate::machine_code {

/// The functions of one cubin or code object. They may call each other.
using Module = std::vector<Kernel>;

std::vector<Module> read_sass(std::string_view dump);
Module read_gcn(std::string_view dump);

}  // namespace benchgate::machine_code
