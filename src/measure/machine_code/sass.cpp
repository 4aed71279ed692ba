#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "measure/machine_code/cubin.hpp"
#include "measure/machine_code/dump_text.hpp"
#include "measure/machine_code/vendors.hpp"

namespace benchgate::machine_code {
namespace {

struct SassInstruction {
  std::uint64_t address = 0;
  std::string_view text;
  /// The upper half of its encoding.
  std::uint64_t high_word = 0;

  /// Without the predicate and the modifiers.
  std::string_view opcode() const {
    const std::string_view rest = text.starts_with('@') ? after(text, " ") : text;
    return rest.substr(0, rest.find_first_of(". "));
  }

  /// Where the last operand starts, if it is a hexadecimal number.
  std::size_t last_number() const {
    const std::size_t start = text.rfind(' ') + 1;
    return text.substr(start).starts_with("0x") ? start : std::string_view::npos;
  }

  std::size_t stored_bytes() const {
    // The width in bits is the last modifier, as in STL.64 and STL.U8.
    const std::string_view modifiers = after(text.substr(0, text.find(" [")), "STL");
    const std::uint64_t bits =
        leading_decimal(modifiers.substr(modifiers.find_last_not_of("0123456789") + 1));
    return bits == 0 ? 4 : bits / 8;
  }
};

std::vector<SassInstruction> sass_instructions(std::string_view body) {
  std::vector<SassInstruction> instructions;
  while (!body.empty()) {
    std::string_view line = trim(take_line(body));
    if (skip_prefix(line, "/* ")) {
      if (!instructions.empty()) instructions.back().high_word = leading_hex(line);
    } else if (skip_prefix(line, "/*")) {
      const std::string_view text = after(line, "*/");
      instructions.push_back({leading_hex(line), trim(text.substr(0, text.find_first_of(";/")))});
    }
  }
  while (!instructions.empty() && instructions.back().text == "NOP") instructions.pop_back();
  return instructions;
}

class SassFunction {
 public:
  SassFunction(Cubin& cubin, std::string_view symbol, std::string_view body)
      : cubin_(cubin), facts_(cubin.function(symbol)), instructions_(sass_instructions(body)) {
    kernel_.symbol = symbol;
    for (const SassInstruction& instruction : instructions_) {
      if (instruction.opcode() == "CALL") return_addresses_.insert(instruction.address + instruction_bytes);
    }
    for (std::size_t i = 0; i < instructions_.size(); ++i) find_slot_for(i);
    for (const SassInstruction& instruction : instructions_) {
      if (const auto target = target_of(instruction)) labels_[*target] = 0;
    }
    std::size_t count = 0;
    for (auto& [address, number] : labels_) number = ++count;
  }

  Kernel normalised() && {
    // Stall counts, barriers and hints for reuse.
    constexpr int first_scheduling_bit = 41;
    for (const SassInstruction& instruction : instructions_) {
      if (const auto label = labels_.find(instruction.address); label != labels_.end())
        kernel_.code += fmt::format(".L{}:\n", label->second);
      append(instruction);
      kernel_.schedule =
          digest(std::to_string(instruction.high_word >> first_scheduling_bit), kernel_.schedule);
    }
    kernel_.code += facts_.constants;
    kernel_.parameter_offsets = facts_.parameter_offsets;
    kernel_.is_entry = facts_.is_entry;
    kernel_.resources = facts_.resources;
    kernel_.resources.instructions = instructions_.size();
    kernel_.resources.spill_bytes = spill_bytes();
    return std::move(kernel_);
  }

 private:
  static constexpr std::uint64_t instruction_bytes = 16;

  /// To call printf or assert, code moves a slot's offset into a register, and then loads c[BANK][REGISTER].
  void find_slot_for(std::size_t load) {
    constexpr std::size_t reach = 64;
    const std::string_view operand = after(instructions_[load].text, "c[");
    const std::string_view index = after(operand, "][");
    if (!index.starts_with('R') || index.find('+') != std::string_view::npos) return;
    const std::string destination = fmt::format("{},", index.substr(0, index.find(']')));
    for (std::size_t i = load; i-- > load - std::min(load, reach);) {
      const SassInstruction& move = instructions_[i];
      if (!after(move.text, " ").starts_with(destination)) continue;
      if (move.opcode() != "MOV" || move.last_number() == std::string_view::npos) return;
      const std::uint64_t offset = leading_hex(move.text.substr(move.last_number()));
      if (const std::string* symbol = cubin_.address_in(leading_hex(operand), offset))
        slots_[move.address] = *symbol;
      return;
    }
  }

  /// The place in this function that the last operand stands for.
  std::optional<std::uint64_t> target_of(const SassInstruction& instruction) const {
    constexpr auto jumps = std::to_array<std::string_view>(
        {"BRA", "BSSY", "CALL", "JMP", "LEPC", "WARPSYNC", "CAL", "SSY", "PBK", "PCNT", "PRET"});
    const std::size_t start = instruction.last_number();
    if (start == std::string_view::npos || facts_.relocations.contains(instruction.address) ||
        slots_.contains(instruction.address))
      return std::nullopt;
    const std::uint64_t target = leading_hex(instruction.text.substr(start));
    if (target % instruction_bytes != 0 || target > instructions_.back().address) return std::nullopt;
    // A caller puts the address to return to into a register, shortly before the call.
    const bool is_return = instruction.opcode() == "MOV" && return_addresses_.contains(target) &&
                           target - instruction.address <= 32 * instruction_bytes;
    const bool is_jump = std::ranges::find(jumps, instruction.opcode()) != jumps.end();
    return is_jump || is_return ? std::optional(target) : std::nullopt;
  }

  void append(const SassInstruction& instruction) {
    std::string_view text = instruction.text;
    const auto target = target_of(instruction);
    const auto slot = slots_.find(instruction.address);
    if (target || slot != slots_.end()) text = text.substr(0, instruction.last_number());
    kernel_.code += "  ";
    for (auto at = text.find("c[0x"); at != std::string_view::npos; at = text.find("c[0x")) {
      const std::size_t end = text.find(']', text.find("][", at) + 1);
      if (end == std::string_view::npos || end < at) break;
      kernel_.code += text.substr(0, at);
      kernel_.code += constant_operand(text.substr(at, end + 1 - at));
      text.remove_prefix(end + 1);
    }
    kernel_.code += text;
    if (target) kernel_.code += fmt::format(".L{}", labels_.at(*target));
    if (slot != slots_.end()) {
      kernel_.code += fmt::format("slot({})", cubin_.describe_symbol(slot->second));
      kernel_.callees.insert(slot->second);
    }
    if (const auto found = facts_.relocations.find(instruction.address); found != facts_.relocations.end()) {
      kernel_.code +=
          " // " + (found->second == kernel_.symbol ? "itself" : cubin_.describe_symbol(found->second));
      kernel_.callees.insert(found->second);
    }
    kernel_.code += '\n';
  }

  /// Takes c[BANK][OFFSET] or c[BANK][REGISTER+OFFSET].
  std::string constant_operand(std::string_view operand) {
    const std::uint64_t bank = leading_hex(operand.substr(2));
    const std::string_view index = after(operand, "][");
    const bool is_direct = index.starts_with("0x") || index == "RZ]" || index == "URZ]";
    const std::uint64_t offset = leading_hex(is_direct ? index : after(index, "+"));
    if (bank == 0) {
      if (offset < facts_.parameter_base) return std::string(operand);
      const std::string_view base = is_direct ? "" : index.substr(0, index.find('+') + 1);
      return fmt::format("{}param[{:#x}]", base, offset - facts_.parameter_base);
    }
    if (!is_direct) {
      const std::string contents = cubin_.describe_indexed_constant(bank);
      return contents.empty() ? std::string(operand) : fmt::format("{}({})", operand, contents);
    }
    if (const std::string* symbol = cubin_.address_in(bank, offset)) kernel_.callees.insert(*symbol);
    const std::string contents = cubin_.describe_constant(bank, offset);
    return contents.empty() ? std::string(operand) : fmt::format("constant({})", contents);
  }

  std::optional<std::size_t> spill_bytes() const {
    std::size_t bytes = 0;
    for (const SassInstruction& instruction : instructions_) {
      if (instruction.opcode() != "STL") continue;
      if (!cubin_.marks_spills()) return std::nullopt;
      if (facts_.spills.contains(instruction.address)) bytes += instruction.stored_bytes();
    }
    return bytes;
  }

  Cubin& cubin_;
  const Cubin::Function& facts_;
  std::vector<SassInstruction> instructions_;
  std::set<std::uint64_t> return_addresses_;
  /// The symbols whose slots instructions name, by the instruction's address.
  std::map<std::uint64_t, std::string> slots_;
  /// Each target's number, by address.
  std::map<std::uint64_t, std::size_t> labels_;
  Kernel kernel_;
};

Module read_cubin(std::string_view dump) {
  constexpr std::string_view function_marker = "\n\t\tFunction : ";
  Cubin cubin(take_until(dump, "\n\tcode for "));
  const std::string_view architecture = trim(dump.substr(0, dump.find('\n')));
  take_until(dump, function_marker);
  Module module;
  while (!dump.empty()) {
    std::string_view body = take_until(dump, function_marker);
    const std::string_view symbol = trim(take_line(body));
    module.push_back(SassFunction(cubin, symbol, body).normalised());
    module.back().architecture = abbreviate(printable(architecture), 40);
  }
  return module;
}

}  // namespace

std::vector<Module> read_sass(std::string_view dump) {
  std::vector<Module> modules;
  while (!dump.empty()) modules.push_back(read_cubin(take_until(dump, "\nFatbin elf code:")));
  return modules;
}

}  // namespace benchgate::machine_code
