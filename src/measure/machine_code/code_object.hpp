#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "measure/machine_code/kernel.hpp"
#include "measure/machine_code/memory_map.hpp"

namespace benchgate::machine_code {

/// What llvm-readelf tells about one AMD code object.
struct CodeObject {
  explicit CodeObject(std::string_view dump);

  /// The first of the two scalar registers in which a kernel receives the address of its parameters.
  std::optional<std::uint64_t> parameter_register(const std::string& symbol) const;

  std::string architecture;
  /// By symbol, with only the resources and the parameters filled in.
  std::map<std::string, Kernel> entries;
  std::map<std::string, MemoryMap::Variable> symbols;
  /// Functions too are variables here.
  MemoryMap memory;
  /// The symbols whose addresses the loader writes, by the place to which it does.
  std::map<std::uint64_t, std::string> relocations;
};

}  // namespace benchgate::machine_code
