#include "adapters/drivers/name_pattern.hpp"

#include <algorithm>
#include <span>

#include "adapters/formats/steady_names.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// std::regex gives up at 100,000 states.
constexpr std::size_t longest_pattern = 24'000;

/// Matches the sorted names from byte `from` on. Shared beginnings are written once, since a plain list of
/// alternatives would cost every benchmark a look at every name.
std::string pattern_for(std::span<const std::string_view> names, std::size_t from) {
  // Go and Rust read a pattern as UTF-8, so it must never divide a character.
  const auto inside_character = [](std::string_view name, std::size_t at) {
    return at < name.size() && (static_cast<unsigned char>(name[at]) & 0xC0U) == 0x80U;
  };
  auto shared = static_cast<std::size_t>(std::ranges::mismatch(names.front(), names.back()).in1 -
                                         names.front().begin());
  while (shared > from && inside_character(names.front(), shared)) --shared;
  std::string pattern = escape_regex(names.front().substr(from, shared - from));
  if (names.size() == 1) return pattern;
  const auto next_character = [&](std::string_view name) {
    std::size_t end = shared + 1;
    while (inside_character(name, end)) ++end;
    return name.substr(shared, end - shared);
  };
  const bool may_end = names.front().size() == shared;
  char opener = '(';
  for (names = names.subspan(may_end ? 1 : 0); !names.empty(); opener = '|') {
    const std::string_view character = next_character(names.front());
    const auto differs = [&](std::string_view name) { return next_character(name) != character; };
    const auto branch = static_cast<std::size_t>(std::ranges::find_if(names, differs) - names.begin());
    pattern += opener + escape_regex(character) + pattern_for(names.first(branch), shared + character.size());
    names = names.subspan(branch);
  }
  return pattern + (may_end ? ")?" : ")");
}

void add_patterns(std::span<const std::string_view> names, std::vector<std::string>& patterns) {
  const std::string pattern = pattern_for(names, 0);
  if (pattern.size() <= longest_pattern || names.size() == 1) return patterns.push_back('^' + pattern + '$');
  add_patterns(names.first(names.size() / 2), patterns);
  add_patterns(names.subspan(names.size() / 2), patterns);
}

}  // namespace

std::string escape_regex(std::string_view text) {
  // POSIX defines a backslash only before these, and some libraries reject any other.
  constexpr std::string_view special = R"(.[\()*+?{|^$)";
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return replace_all(std::move(escaped), address_mark, ".*");
}

std::vector<std::string> patterns_for(std::vector<std::string_view> names) {
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  std::vector<std::string> patterns;
  if (!names.empty()) add_patterns(names, patterns);
  return patterns;
}

std::vector<std::string_view> own_names(const std::vector<const Result*>& benchmarks) {
  std::vector<std::string_view> names(benchmarks.size());
  std::ranges::transform(benchmarks, names.begin(),
                         [](const Result* one) { return std::string_view(one->own_name()); });
  return names;
}

}  // namespace benchgate
