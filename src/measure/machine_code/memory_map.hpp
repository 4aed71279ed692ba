#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace benchgate::machine_code {

/// The variables in an address space, and their initial bytes. Code refers to them by addresses that move
/// with every edit, and that stay the same when a constant's value changes.
class MemoryMap {
 public:
  struct Variable {
    std::string symbol;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
  };

  void add_variable(const Variable& variable);
  /// In ascending order of address.
  void add_bytes(std::uint64_t address, std::string_view bytes);

  const Variable* variable_at(std::uint64_t address) const;
  std::string_view bytes_at(std::uint64_t address, std::uint64_t most) const;

  /// The variable, the offset in it, and its initial value: "0x4 in weights = 0000803f00000040".
  const std::string& describe(std::uint64_t address);

  /// A digest of every byte, for an access whose address is computed.
  const std::string& describe_all();

 private:
  std::string describe_unnamed(std::uint64_t address) const;

  std::map<std::uint64_t, Variable> variables_;
  std::map<std::uint64_t, std::string> runs_;
  std::map<std::uint64_t, std::string> descriptions_;
  std::string whole_description_;
};

}  // namespace benchgate::machine_code
