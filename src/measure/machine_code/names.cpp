#include "measure/machine_code/names.hpp"

#include <algorithm>
#include <cctype>

#include "core/util/text.hpp"
#include "measure/machine_code/dump_text.hpp"

namespace benchgate::machine_code {
namespace {

bool is_decimal_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_identifier_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool is_incidental_namespace(std::string_view identifier) {
  if (identifier.starts_with("_INTERNAL_") || identifier.starts_with("_GLOBAL__N")) return true;
  const bool is_library = skip_prefix(identifier, "CUB_") || skip_prefix(identifier, "THRUST_") ||
                          skip_prefix(identifier, "ROCPRIM_") || skip_prefix(identifier, "_V_");
  return is_library && !identifier.empty() && is_decimal_digit(identifier.front());
}

/// Without the brackets at its end, and all that they hold.
std::string_view without_last_group(std::string_view name, char open, char close) {
  if (!name.ends_with(close)) return name;
  int depth = 0;
  for (std::size_t at = name.size(); at-- > 0;) {
    depth += name[at] == close ? 1 : name[at] == open ? -1 : 0;
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

}  // namespace

std::string readable_name(std::string_view demangled) {
  skip_prefix(demangled, "void ");
  std::string name;
  while (!demangled.empty()) {
    if (skip_prefix(demangled, "(anonymous namespace)::")) continue;
    const auto length = std::ranges::find_if_not(demangled, is_identifier_character) - demangled.begin();
    const std::string_view token = demangled.substr(0, std::max<std::size_t>(1, length));
    demangled.remove_prefix(token.size());
    if (!is_incidental_namespace(token) || !skip_prefix(demangled, "::")) name += token;
  }
  return printable(name);
}

std::string stable_symbol(std::string_view symbol) {
  if (symbol.find("$str") != std::string_view::npos || symbol.find("__unnamed_") != std::string_view::npos)
    return "string";
  if (skip_prefix(symbol, "__nv_static_")) {
    const std::uint64_t length = leading_decimal(symbol);
    symbol = after(symbol, "_");
    symbol.remove_prefix(std::min<std::uint64_t>(symbol.size(), length));
  }
  symbol = symbol.substr(0, symbol.find('.', 1));
  std::string stable;
  while (!symbol.empty()) {
    // A mangled identifier is its length and then its text.
    const std::size_t digits = std::ranges::find_if_not(symbol, is_decimal_digit) - symbol.begin();
    const std::string_view identifier = symbol.substr(digits, leading_decimal(symbol));
    const std::size_t length = std::max<std::size_t>(1, digits + identifier.size());
    if (!is_incidental_namespace(identifier)) stable += symbol.substr(0, length);
    symbol.remove_prefix(length);
  }
  return stable;
}

std::string without_parameters(std::string_view name) {
  return std::string(without_last_group(name, '(', ')'));
}

std::string without_arguments(std::string_view name) {
  return std::string(without_last_group(without_last_group(name, '(', ')'), '<', '>'));
}

}  // namespace benchgate::machine_code
