#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/model/code_diff.hpp"

namespace benchgate::machine_code {

/// A kernel, or until its module is linked a device function, with nothing left in it that depends on where
/// it was built or placed.
struct Kernel {
  /// As the binary has it.
  std::string symbol;
  std::string name;
  std::string architecture;
  /// An instruction or a label on each line. A parameter is read as `param[OFFSET]`.
  std::string code;
  /// Where each parameter starts, in order.
  std::vector<std::uint64_t> parameter_offsets;
  KernelResources resources;
  /// A digest of the scheduling bits, which the text of SASS does not show.
  std::uint64_t schedule = 0;
  bool is_entry = true;
  /// The symbols of the functions that it refers to.
  std::set<std::string> callees;
};

/// What one file holds.
struct Disassembly {
  std::vector<Kernel> kernels;
  /// Why some or all of its GPU code is not among the kernels. Empty if it simply has none.
  std::string gap;
};

}  // namespace benchgate::machine_code
