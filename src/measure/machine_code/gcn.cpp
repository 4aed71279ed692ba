#include <algorithm>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "measure/machine_code/code_object.hpp"
#include "measure/machine_code/dump_text.hpp"
#include "measure/machine_code/names.hpp"
#include "measure/machine_code/vendors.hpp"

namespace benchgate::machine_code {
namespace {

struct GcnInstruction {
  std::uint64_t address = 0;
  std::string text;
  /// Of a branch.
  std::optional<std::uint64_t> target;
};

/// The range of scalar registers that an operand such as "s4," or "s[4:7]," names.
std::optional<std::pair<std::uint64_t, std::uint64_t>> scalar_registers(std::string_view operand) {
  if (skip_prefix(operand, "s["))
    return std::pair(leading_decimal(operand), leading_decimal(after(operand, ":")));
  if (!skip_prefix(operand, "s") || operand.find_first_of("0123456789") != 0) return std::nullopt;
  return std::pair(leading_decimal(operand), leading_decimal(operand));
}

std::string with_last_operand(std::string_view text, std::string_view operand) {
  return fmt::format("{} {}", text.substr(0, text.rfind(' ')), operand);
}

class GcnFunction {
 public:
  GcnFunction(CodeObject& object, const MemoryMap::Variable& place) : object_(object), place_(place) {}

  void add_line(std::string_view line) {
    const std::string_view comment = after(line, "//");
    GcnInstruction instruction{leading_hex(comment), std::string(trim(line.substr(0, line.find("//"))))};
    // What follows the function is padding.
    if (comment.empty() || instruction.address - place_.address >= place_.size) return;
    if (instruction.text.starts_with("s_cbranch") || instruction.text.starts_with("s_branch")) {
      // In words from the next instruction, in the lower half of the encoding.
      const auto words = static_cast<std::int16_t>(leading_hex(after(comment, ":")) & 0xffff);
      instruction.target = instruction.address + static_cast<std::uint64_t>(4 * (1 + std::int64_t{words}));
    }
    instructions_.push_back(std::move(instruction));
  }

  Kernel normalised() && {
    const auto entry = object_.entries.find(place_.symbol);
    Kernel kernel =
        entry != object_.entries.end() ? entry->second : Kernel{.symbol = place_.symbol, .is_entry = false};
    kernel.architecture = object_.architecture;
    kernel.resources.instructions = instructions_.size();
    if (const auto first = object_.parameter_register(place_.symbol)) name_parameters(*first);
    for (std::size_t i = 0; i < instructions_.size(); ++i) {
      if (instructions_[i].text.starts_with("s_getpc_b64")) name_address(i, kernel);
    }

    std::map<std::uint64_t, std::size_t> labels;
    for (const GcnInstruction& instruction : instructions_) {
      if (instruction.target) labels[*instruction.target] = 0;
    }
    std::size_t count = 0;
    for (auto& [address, number] : labels) number = ++count;
    for (const auto& [address, text, target] : instructions_) {
      if (labels.contains(address)) kernel.code += fmt::format(".L{}:\n", labels[address]);
      kernel.code +=
          "  " + (target ? with_last_operand(text, fmt::format(".L{}", labels[*target])) : text) + '\n';
    }
    return kernel;
  }

 private:
  /// Parameters are loaded through a pair of registers, until those are used for something else.
  void name_parameters(std::uint64_t first) {
    const std::string base = fmt::format("s[{}:{}],", first, first + 1);
    for (GcnInstruction& instruction : instructions_) {
      const auto words = words_of(instruction.text);
      const auto written = words.size() > 1 ? scalar_registers(words[1]) : std::nullopt;
      if (words.size() == 4 && words[0].starts_with("s_load_") && words[2] == base &&
          (words[3].starts_with("0x") || words[3] == "null")) {
        instruction.text =
            with_last_operand(instruction.text, fmt::format("param[{:#x}]", leading_hex(words[3])));
      }
      if (written && written->first <= first + 1 && written->second >= first) return;
    }
  }

  /// An address is the program counter plus a distance, which two of the next instructions add.
  void name_address(std::size_t counter, Kernel& kernel) {
    constexpr std::size_t reach = 6;
    const auto pair = scalar_registers(after(instructions_[counter].text, " "));
    if (!pair) return;
    const auto addition_to = [&](std::uint64_t target) -> GcnInstruction* {
      const std::string operands = fmt::format("u32 s{0}, s{0}, ", target);
      for (std::size_t i = counter + 1; i < std::min(counter + reach, instructions_.size()); ++i) {
        const std::string& text = instructions_[i].text;
        if (text.starts_with("s_add") && text.find(operands) != std::string::npos) return &instructions_[i];
      }
      return nullptr;
    };
    GcnInstruction* low = addition_to(pair->first);
    GcnInstruction* high = addition_to(pair->second);
    if (low == nullptr || high == nullptr) return;
    std::string_view literal = std::string_view(low->text).substr(low->text.rfind(' ') + 1);
    const bool negated = skip_prefix(literal, "-");
    const auto size = static_cast<std::int32_t>(literal.starts_with("0x") ? leading_hex(literal)
                                                                          : leading_decimal(literal));
    const std::int64_t distance = negated ? -std::int64_t{size} : size;
    const std::uint64_t address = instructions_[counter].address + 4 + static_cast<std::uint64_t>(distance);
    low->text = with_last_operand(low->text, fmt::format("address({})", describe(address, kernel)));
    high->text = with_last_operand(high->text, "address");
  }

  std::string describe(std::uint64_t address, Kernel& kernel) {
    if (const auto slot = object_.relocations.find(address); slot != object_.relocations.end()) {
      const auto known = object_.symbols.find(slot->second);
      if (known == object_.symbols.end()) return "slot for " + stable_symbol(slot->second);
      kernel.callees.insert(slot->second);
      return "slot for " + object_.memory.describe(known->second.address);
    }
    if (address - place_.address < place_.size)
      return fmt::format("{:#x} in itself", address - place_.address);
    if (const auto* variable = object_.memory.variable_at(address)) kernel.callees.insert(variable->symbol);
    return object_.memory.describe(address);
  }

  CodeObject& object_;
  const MemoryMap::Variable& place_;
  std::vector<GcnInstruction> instructions_;
};

}  // namespace

Module read_gcn(std::string_view dump) {
  const std::size_t code_start = std::min(dump.size(), dump.find("\nDisassembly of section"));
  CodeObject object(dump.substr(0, code_start));
  dump.remove_prefix(code_start);
  std::vector<GcnFunction> functions;
  while (!dump.empty()) {
    const std::string_view line = take_line(dump);
    if (line.ends_with(">:")) {
      const auto place = object.symbols.find(std::string(after(line.substr(0, line.size() - 2), "<")));
      if (place != object.symbols.end()) functions.emplace_back(object, place->second);
    } else if (!functions.empty()) {
      functions.back().add_line(line);
    }
  }
  Module module;
  for (GcnFunction& function : functions) module.push_back(std::move(function).normalised());
  return module;
}

}  // namespace benchgate::machine_code
