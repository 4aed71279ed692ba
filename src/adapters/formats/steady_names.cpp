#include "adapters/formats/steady_names.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <map>
#include <tuple>

#include <fmt/core.h>
#include <re2/re2.h>

#include "adapters/formats/identity.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool is_address(std::string_view before, std::string_view digits, std::string_view after) {
  // Go's heap, and where Linux puts heaps, mappings and stacks on x86-64 and on ARM.
  static const RE2 usual("(?i)0*(c0[0-9a-f]{8}|(5[5-9a-f]|6[0-5]|7[0-9a-f]|a[ab]|f[c-f])[0-9a-f]{10})");
  static const RE2 constant("(?i).*(0{10}|f{6})|0*c0{9}");
  // Go prints a space in a name as an underscore.
  const bool is_announced = before.ends_with(" at ") || before.ends_with("_at_");
  static const RE2 announced("[0-9a-fA-F]{7,16}");
  // A short one may be a fixed place, as in "read at 0x20001000", unless it is in Python's text for an
  // object.
  if (is_announced && RE2::FullMatch(digits, announced))
    return digits.size() > 10 || after.find('>') != std::string_view::npos;
  return RE2::FullMatch(digits, usual) && !RE2::FullMatch(digits, constant);
}

/// A path inside the checkout becomes relative to it.
std::string without_checkout(std::string text, const std::string& path) {
  text = replace_all(std::move(text), path + '/', "");
  for (auto at = text.find(path); at != std::string::npos; at = text.find(path, at + 1)) {
    const auto next = static_cast<unsigned char>(text[at + path.size()]);
    if (std::isalnum(next) == 0 && next != '_') text.replace(at, path.size(), ".");
  }
  return text;
}

/// FNV-1a, since a history needs the same digest from every build.
std::uint64_t name_digest(std::string_view text) {
  std::uint64_t digest = 0xcbf29ce484222325;
  for (const char byte : text) digest = (digest ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return digest;
}

std::string steady_text(std::string_view original, std::span<const std::string> checkout_paths) {
  std::string text(original);
  for (const std::string& path : checkout_paths) text = without_checkout(std::move(text), path);
  text = without_addresses(text);
  if (text.size() <= limits::name_bytes) return text;
  constexpr std::size_t shown_bytes = 160;
  return fmt::format("{}{:016x}", abbreviate(text, shown_bytes), name_digest(text));
}

}  // namespace

std::string without_addresses(std::string_view text) {
  std::string kept;
  for (auto at = text.find("0x"); at != std::string_view::npos; at = text.find("0x")) {
    const std::string_view rest = text.substr(at + 2);
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789abcdefABCDEF"));
    kept += text.substr(0, at + 2);
    const bool is_dropped = is_address(text.substr(0, at), digits, rest.substr(digits.size()));
    if (is_dropped) kept += address_mark;
    text = rest.substr(is_dropped ? digits.size() : 0);
  }
  return kept.append(text);
}

void make_names_steady(std::span<Result> results, std::span<const std::string> checkout_paths) {
  const auto is_unsteady = [&](const std::string& text) {
    return text.size() > limits::name_bytes || text.find("0x") != std::string::npos ||
           std::ranges::any_of(checkout_paths,
                               [&](const std::string& path) { return text.find(path) != std::string::npos; });
  };
  // Under each steady name, the ordinal of each name that the harness gave.
  std::map<std::tuple<std::string, std::string, std::string, std::string>, std::map<std::string, int>>
      ordinals;
  for (Result& result : results) {
    for (auto& [axis, value] : result.axes) {
      if (is_unsteady(value)) value = steady_text(value, checkout_paths);
    }
    for (std::string& alias : result.aliases) {
      if (is_unsteady(alias)) alias = steady_text(alias, checkout_paths);
    }
    if (!is_unsteady(result.id.name)) continue;
    std::string name = steady_text(result.id.name, checkout_paths);
    if (name == result.id.name) continue;
    auto& namesakes = ordinals[{result.scope, result.id.suite, result.id.metric, name}];
    const int ordinal = namesakes.try_emplace(result.id.name, int(namesakes.size()) + 1).first->second;
    result.stable_name = without_addresses(result.own_name());
    result.id.name = std::move(name);
    set_ordinal(result, ordinal);
  }
}

}  // namespace benchgate
