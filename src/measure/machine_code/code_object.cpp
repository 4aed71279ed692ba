#include "measure/machine_code/code_object.hpp"

#include <algorithm>

#include "core/util/text.hpp"
#include "measure/machine_code/dump_text.hpp"

namespace benchgate::machine_code {
namespace {

/// The kernels in the YAML of the metadata note.
std::map<std::string, Kernel> read_metadata(std::string_view yaml) {
  constexpr std::size_t register_bytes = 4;
  std::vector<Kernel> kernels;
  while (!yaml.empty()) {
    const std::string_view line = take_line(yaml);
    if (!line.starts_with(' ')) break;
    if (line.starts_with("  - ")) kernels.push_back({.resources = {.spill_bytes = 0}});
    const std::size_t depth = line.find('.');
    if (kernels.empty() || depth == std::string_view::npos) continue;
    const std::string_view key = line.substr(depth, line.find(':') - depth);
    const std::string_view value = trim(after(line, ":"));
    KernelResources& resources = kernels.back().resources;
    if (key == ".offset") kernels.back().parameter_offsets.push_back(leading_decimal(value));
    // Parameters, which lie deeper, have names too.
    if (depth != 4) continue;
    if (key == ".name") kernels.back().symbol = replace_all(std::string(value), "'", "");
    if (key == ".vgpr_count") resources.registers = leading_decimal(value);
    if (key == ".group_segment_fixed_size") resources.shared_bytes = leading_decimal(value);
    if (key == ".private_segment_fixed_size") resources.stack_bytes = leading_decimal(value);
    if (key.ends_with("gpr_spill_count")) *resources.spill_bytes += register_bytes * leading_decimal(value);
  }
  std::map<std::string, Kernel> by_symbol;
  for (Kernel& kernel : kernels) {
    std::ranges::sort(kernel.parameter_offsets);
    by_symbol[kernel.symbol] = kernel;
  }
  return by_symbol;
}

/// A row of a hex dump is an address, up to four groups of digits in fixed columns, and the same as text.
std::string row_bytes(std::string_view row) {
  constexpr std::size_t digit_columns = 35;
  std::string bytes;
  for (std::string_view group : words_of(after(row, " ").substr(0, digit_columns))) {
    for (; group.size() >= 2; group.remove_prefix(2))
      bytes += static_cast<char>(leading_hex(group.substr(0, 2)));
  }
  return bytes;
}

}  // namespace

CodeObject::CodeObject(std::string_view dump) : entries(read_metadata(after(dump, "\namdhsa.kernels:\n"))) {
  std::string_view target = after(after(dump, "\namdhsa.target:"), "--");
  architecture = abbreviate(printable(replace_all(std::string(take_line(target)), "'", "")), 40);
  while (!dump.empty()) {
    const std::string_view line = take_line(dump);
    if (line.starts_with("0x")) {
      memory.add_bytes(leading_hex(line), row_bytes(line));
      continue;
    }
    const auto words = words_of(line);
    if (words.size() >= 8 && (words[3] == "FUNC" || words[3] == "OBJECT")) {
      // The columns are number, value, size, type, binding, visibility, section and name.
      const MemoryMap::Variable variable{std::string(words.back()), leading_hex(words[1]),
                                         leading_decimal(words[2])};
      symbols[variable.symbol] = variable;
      memory.add_variable(variable);
    } else if (words.size() >= 5 && words[2].starts_with("R_AMDGPU_")) {
      relocations[leading_hex(words[0])] = words[4];
    }
  }
}

std::optional<std::uint64_t> CodeObject::parameter_register(const std::string& symbol) const {
  // A byte of the kernel's descriptor has a bit for each thing that registers receive, in their order: the
  // private segment in four, and in two each the dispatch packet, the queue and the parameters.
  constexpr std::uint64_t properties_offset = 56;
  const auto descriptor = symbols.find(symbol + ".kd");
  if (descriptor == symbols.end()) return std::nullopt;
  const std::string_view properties = memory.bytes_at(descriptor->second.address + properties_offset, 1);
  const auto receives = [&](int bit) { return (static_cast<unsigned char>(properties.front()) >> bit) & 1U; };
  if (properties.empty() || receives(3) == 0) return std::nullopt;
  return 4 * receives(0) + 2 * receives(1) + 2 * receives(2);
}

}  // namespace benchgate::machine_code
