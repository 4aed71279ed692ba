#pragma once

#include <map>

#include "measure/machine_code/kernel.hpp"
#include "measure/machine_code/tools.hpp"

namespace benchgate::machine_code {

/// A file's GPU code, in the pieces that can be disassembled alone: its cubins, or else the whole file.
struct Pieces {
  /// A key names a piece's bytes and the tools that would read it. It is empty if that could not be found
  /// out.
  std::vector<std::string> keys;
  bool are_cubins = false;
  /// The kernels whose PTX lies beside the cubins.
  std::set<std::string> ptx_entries;
};

Pieces list_pieces(const RunScript& run, const std::string& file);

/// Those of a file's cubins that have these keys, in parallel.
std::map<std::string, Disassembly> disassemble_cubins(const RunScript& run, const std::string& file,
                                                      const std::set<std::string>& keys);

/// The kernels in a program, a library, an object file, a cubin or a code object. Each is followed by the
/// functions that it calls. Whatever goes wrong with the file or the tools becomes the gap.
Disassembly disassemble(const RunScript& run, const std::string& file);

/// The same, from what disassemble.sh printed.
Disassembly read_disassembly(std::string_view output);

/// Why kernels that a file has only as PTX are not compared.
std::string only_ptx_gap(std::size_t kernels);

/// For each symbol, the name that its kernel has in a comparison.
std::map<std::string, std::string> readable_names(const RunScript& run, const std::set<std::string>& symbols);

}  // namespace benchgate::machine_code
