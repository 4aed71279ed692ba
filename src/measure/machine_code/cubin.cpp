#include "measure/machine_code/cubin.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "measure/machine_code/dump_text.hpp"
#include "measure/machine_code/names.hpp"

namespace benchgate::machine_code {
namespace {

constexpr std::string_view bank_section = ".nv.constant";

/// A line such as "0x3f800000 0x40", as it lies in memory.
std::string little_endian_bytes(std::string_view line) {
  std::string bytes;
  for (std::string_view word : words_of(line)) {
    if (!skip_prefix(word, "0x")) break;
    std::uint64_t value = leading_hex(word);
    for (std::size_t i = 0; i < word.size() / 2; ++i, value >>= 8) bytes += static_cast<char>(value & 0xff);
  }
  return bytes;
}

}  // namespace

Cubin::Cubin(std::string_view dump) {
  constexpr std::uint64_t first_toolkit_to_mark = 13;
  std::string_view section;
  while (!dump.empty()) {
    const std::string_view line = take_line(dump);
    // The second spelling is for the cubins of CUDA 12, which Triton makes even beside CUDA 13.
    if (line.starts_with("64-bit ELF") || line.starts_with("64bit elf")) {
      const std::string_view toolkit = after(line, "toolkit=");
      marks_spills_ = toolkit.find('.') == 2 && leading_decimal(toolkit) >= first_toolkit_to_mark;
      // From sm_90 on, linking adds what the system reserves in each block.
      const std::string_view type = after(line, "type=");
      const bool is_linked = type.starts_with("ET_EXEC") || type.starts_with("2,");
      reserved_shared_bytes_ = is_linked && leading_decimal(after(line, "sm=")) >= 90 ? 1024 : 0;
    } else if (line.starts_with('.') || line == "Sections:" || line == "Resource usage:") {
      section = line.starts_with(".section ") ? after(line, " ") : line;
      section = section.substr(0, section.find('\t'));
      bytes_read_ = 0;
    } else if (!line.empty() && !section.starts_with(".text.")) {
      read_line(section, line);
    }
  }
  for (auto& [symbol, function] : functions_) std::ranges::sort(function.parameter_offsets);
}

void Cubin::read_line(std::string_view section, std::string_view line) {
  if (section == "Resource usage:") return read_usage(line);
  if (skip_prefix(section, ".nv.info.")) return read_attribute(function(section), line);
  if (skip_prefix(section, ".rela.") || skip_prefix(section, ".rel.")) return read_relocation(section, line);
  if (section == "Sections:") {
    if (const auto words = words_of(line); words.size() > 1)
      section_names_[leading_hex(words[0])] = words.back();
  } else if (section == ".symtab") {
    // The columns are index, value, size, info, other, section and name.
    const auto words = words_of(line);
    if (words.size() != 7 || leading_hex(words[2]) == 0) return;
    const std::string& home = section_names_[leading_hex(words[5])];
    if (!home.starts_with(bank_section) && !home.starts_with(".nv.global")) return;
    memory_[home].add_variable({std::string(words[6]), leading_hex(words[1]), leading_hex(words[2])});
    variables_[std::string(words[6])] = {home, leading_hex(words[1])};
  } else if (section.starts_with(bank_section) || section == ".nv.global.init") {
    const std::string_view owner = after(after(section, bank_section), ".");
    if (owner.empty()) {
      const std::string bytes = little_endian_bytes(line);
      memory_[std::string(section)].add_bytes(bytes_read_, bytes);
      bytes_read_ += bytes.size();
    } else if (!section.starts_with(".nv.constant0")) {
      function(owner).constants += fmt::format(".constant {}\n", trim(line));
    }
  }
}

void Cubin::read_attribute(Function& function, std::string_view line) {
  if (skip_prefix(line, "\tAttribute:")) {
    attribute_ = trim(line);
  } else if (attribute_.starts_with("EIATTR_KPARAM_INFO") && line.find("Ordinal") != std::string_view::npos) {
    function.parameter_offsets.push_back(leading_hex(after(after(line, "Offset"), ":")));
  } else if (attribute_ == "EIATTR_PARAM_CBANK" && skip_prefix(line, "\tValue:")) {
    // A symbol, and then the size and the start in one word.
    function.parameter_base = leading_hex(after(line, " ")) & 0xffff;
  } else if (line.find("SpillRefill") != std::string_view::npos) {
    function.spills.insert(leading_hex(after(after(line, "Offset"), ":")));
    marks_spills_ = true;
  }
}

void Cubin::read_relocation(std::string_view target, std::string_view line) {
  const auto words = words_of(line);
  if (words.size() < 3) return;
  if (skip_prefix(target, "text.")) {
    function(target).relocations[leading_hex(words[0])] = words[1];
  } else if (skip_prefix(target, bank_section.substr(1)) && target.find('.') == std::string_view::npos) {
    addresses_[{leading_decimal(target), leading_hex(words[0])}] = words[1];
  }
}

void Cubin::read_usage(std::string_view line) {
  if (skip_prefix(line, " Function ")) {
    used_by_ = line.substr(0, line.rfind(':'));
  } else if (line.starts_with(" REG:")) {
    const auto figure = [&](std::string_view key) { return leading_decimal(after(line, key)); };
    const std::uint64_t shared = figure("SHARED:");
    function(used_by_).resources = {
        .registers = figure("REG:"),
        .shared_bytes = shared - (shared >= reserved_shared_bytes_ ? reserved_shared_bytes_ : 0),
        .stack_bytes = figure("STACK:") + figure("LOCAL:")};
    // Only a kernel has a bank for its parameters.
    function(used_by_).is_entry = figure("CONSTANT[0]:") > 0;
  }
}

const std::string* Cubin::address_in(std::uint64_t bank, std::uint64_t offset) const {
  const auto found = addresses_.find({bank, offset - offset % sizeof(std::uint64_t)});
  return found == addresses_.end() ? nullptr : &found->second;
}

std::string Cubin::describe_symbol(const std::string& symbol) {
  const auto found = variables_.find(symbol);
  if (found == variables_.end()) return stable_symbol(symbol);
  return memory_[found->second.first].describe(found->second.second);
}

std::string Cubin::describe_constant(std::uint64_t bank, std::uint64_t offset) {
  if (const std::string* symbol = address_in(bank, offset)) {
    return (offset % sizeof(std::uint64_t) == 0 ? "address of " : "high address of ") +
           describe_symbol(*symbol);
  }
  const auto memory = memory_.find(fmt::format("{}{}", bank_section, bank));
  return memory == memory_.end() ? "" : memory->second.describe(offset);
}

std::string Cubin::describe_indexed_constant(std::uint64_t bank) {
  // A table of addresses is all zeros until it is loaded.
  if (address_in(bank, 0) != nullptr) return {};
  const auto memory = memory_.find(fmt::format("{}{}", bank_section, bank));
  return memory == memory_.end() ? "" : memory->second.describe_all();
}

}  // namespace benchgate::machine_code
