#include "measure/machine_code/memory_map.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "measure/machine_code/dump_text.hpp"
#include "measure/machine_code/names.hpp"

namespace benchgate::machine_code {
namespace {

std::string value_text(std::string_view bytes) {
  constexpr std::size_t longest_shown = 16;
  if (bytes.empty()) return {};
  if (bytes.size() > longest_shown) return fmt::format(" = digest {:016x}", digest(bytes));
  std::string text = " = ";
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

}  // namespace

void MemoryMap::add_variable(const Variable& variable) {
  if (variable.size > 0) variables_.try_emplace(variable.address, variable);
}

void MemoryMap::add_bytes(std::uint64_t address, std::string_view bytes) {
  const bool continues = !runs_.empty() && runs_.rbegin()->first + runs_.rbegin()->second.size() == address;
  (continues ? runs_.rbegin()->second : runs_[address]) += bytes;
}

const MemoryMap::Variable* MemoryMap::variable_at(std::uint64_t address) const {
  const auto next = variables_.upper_bound(address);
  if (next == variables_.begin()) return nullptr;
  const Variable& variable = std::prev(next)->second;
  return address - variable.address < variable.size ? &variable : nullptr;
}

std::string_view MemoryMap::bytes_at(std::uint64_t address, std::uint64_t most) const {
  const auto next = runs_.upper_bound(address);
  if (next == runs_.begin()) return {};
  const auto& [start, bytes] = *std::prev(next);
  return std::string_view(bytes).substr(std::min<std::uint64_t>(address - start, bytes.size()), most);
}

std::string MemoryMap::describe_unnamed(std::uint64_t address) const {
  const auto next = variables_.upper_bound(address);
  const std::string_view bytes =
      bytes_at(address, next == variables_.end() ? UINT64_MAX : next->first - address);
  const std::string_view text = bytes.substr(0, bytes.find('\0'));
  // The message of an assertion holds the folder in which it was built.
  constexpr std::size_t shortest_string = 4;
  const bool is_string =
      text.size() >= shortest_string && text.size() < bytes.size() &&
      std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); });
  return is_string ? "string" : "data" + value_text(bytes);
}

const std::string& MemoryMap::describe(std::uint64_t address) {
  std::string& description = descriptions_[address];
  if (!description.empty()) return description;
  const Variable* variable = variable_at(address);
  if (variable == nullptr) return description = describe_unnamed(address);
  if (address != variable->address) {
    return description = fmt::format("{:#x} in {}", address - variable->address, describe(variable->address));
  }
  constexpr std::size_t longest_name = 300;
  description = abbreviate(stable_symbol(variable->symbol), longest_name);
  if (description != "string") description += value_text(bytes_at(address, variable->size));
  return description;
}

const std::string& MemoryMap::describe_all() {
  if (whole_description_.empty()) whole_description_ = "bank" + value_text(bytes_at(0, UINT64_MAX));
  return whole_description_;
}

}  // namespace benchgate::machine_code
