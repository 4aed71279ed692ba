#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "measure/machine_code/kernel.hpp"
#include "measure/machine_code/memory_map.hpp"

namespace benchgate::machine_code {

/// What `cuobjdump -elf -res-usage` tells about one cubin, beside its instructions.
class Cubin {
 public:
  struct Function {
    KernelResources resources;
    bool is_entry = false;
    /// The parameters lie in constant bank 0, from here on.
    std::uint64_t parameter_base = UINT64_MAX;
    std::vector<std::uint64_t> parameter_offsets;
    /// The addresses of the instructions that spill or refill.
    std::set<std::uint64_t> spills;
    /// The symbols that the loader puts into instructions, by address.
    std::map<std::uint64_t, std::string> relocations;
    /// The constants that the compiler moved out of its instructions, as lines of code.
    std::string constants;
  };

  explicit Cubin(std::string_view dump);

  Function& function(std::string_view symbol) { return functions_[std::string(symbol)]; }

  /// Older toolkits do not mark the instructions that spill.
  bool marks_spills() const { return marks_spills_; }

  /// What an operand c[BANK][OFFSET] holds; empty if that is not known.
  std::string describe_constant(std::uint64_t bank, std::uint64_t offset);
  std::string describe_indexed_constant(std::uint64_t bank);
  std::string describe_symbol(const std::string& symbol);

  /// The symbol whose address c[BANK][OFFSET] holds, if any.
  const std::string* address_in(std::uint64_t bank, std::uint64_t offset) const;

 private:
  void read_line(std::string_view section, std::string_view line);
  void read_attribute(Function& function, std::string_view line);
  void read_relocation(std::string_view target, std::string_view line);
  void read_usage(std::string_view line);

  std::map<std::string, Function> functions_;
  std::map<std::uint64_t, std::string> section_names_;
  /// By the name of the section.
  std::map<std::string, MemoryMap, std::less<>> memory_;
  /// The section and the offset of each variable.
  std::map<std::string, std::pair<std::string, std::uint64_t>> variables_;
  /// By bank and offset.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> addresses_;
  std::uint64_t reserved_shared_bytes_ = 0;
  bool marks_spills_ = false;
  // While reading:
  std::string attribute_;
  std::string used_by_;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace benchgate::machine_code
