#pragma once

#include "machine_code/kernel.hpp"
#include "machine_code/tools.hpp"

namespace benchgate::machine_code {

/// The kernels in a program, a library, an object file, a cubin or a code object. Each is followed by the
/// functions that it calls. Whatever goes wrong with the file or the tools becomes the gap.
Disassembly disassemble(const RunScript& run, const std::string& file);

/// The same, from what disassemble.sh printed.
Disassembly read_disassembly(std::string_view output);

}  // namespace benchgate::machine_code
