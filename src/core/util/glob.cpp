#include "core/util/glob.hpp"

#include <algorithm>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool segments_match(std::span<const std::string> pattern, std::span<const std::string> path) {
  // reachable[i]: the pattern so far can consume exactly the first i segments.
  std::vector<bool> reachable(path.size() + 1);
  reachable[0] = true;
  for (const auto& segment : pattern) {
    std::vector<bool> next(reachable.size());
    for (std::size_t i = 0; i < reachable.size(); ++i) {
      if (segment == "**") {
        next[i] = reachable[i] || (i > 0 && next[i - 1]);
      } else {
        next[i] = i > 0 && reachable[i - 1] && name_matches(segment, path[i - 1]);
      }
    }
    reachable = next;
  }
  return std::ranges::find(reachable, true) != reachable.end();
}

}  // namespace

std::optional<std::vector<std::string_view>> capture_stars(std::string_view pattern, std::string_view name) {
  std::vector<std::string_view> captures;
  std::size_t p = 0;
  std::size_t n = 0;
  std::size_t after_star = 0;
  while (n < name.size() || p < pattern.size()) {
    const std::size_t escape = p + 1 < pattern.size() && pattern[p] == '\\' ? 1 : 0;
    if (p < pattern.size() && pattern[p] == '*') {
      captures.push_back(name.substr(n, 0));
      after_star = ++p;
    } else if (p < pattern.size() && n < name.size() &&
               (pattern[p] == '?' || pattern[p + escape] == name[n])) {
      p += 1 + escape;
      ++n;
    } else {
      // Only the latest star ever needs to grow.
      if (captures.empty()) return std::nullopt;
      const auto start = static_cast<std::size_t>(captures.back().data() - name.data());
      n = start + captures.back().size() + 1;
      if (n > name.size()) return std::nullopt;
      captures.back() = name.substr(start, n - start);
      p = after_star;
    }
  }
  return captures;
}

bool name_matches(std::string_view pattern, std::string_view name) {
  return capture_stars(pattern, name).has_value();
}

bool name_selected(std::span<const std::string> patterns, std::string_view name) {
  return patterns.empty() ||
         std::ranges::any_of(patterns, [&](const auto& pattern) { return name_matches(pattern, name); });
}

std::string fill_stars(std::string_view pattern, std::span<const std::string_view> captures) {
  std::string name;
  for (std::size_t p = 0; p < pattern.size(); ++p) {
    if (pattern[p] == '*' && !captures.empty()) {
      name += captures.front();
      captures = captures.subspan(1);
      continue;
    }
    if (pattern[p] == '\\' && p + 1 < pattern.size()) ++p;
    name += pattern[p];
  }
  return name;
}

std::size_t count_stars(std::string_view pattern) {
  std::size_t stars = 0;
  for (std::size_t p = 0; p < pattern.size(); p += pattern[p] == '\\' ? 2 : 1) {
    if (pattern[p] == '*') ++stars;
  }
  return stars;
}

std::string escape_glob(std::string_view name) {
  std::string pattern;
  for (const char c : name) {
    if (c == '*' || c == '?' || c == '\\') pattern += '\\';
    pattern += c;
  }
  return pattern;
}

bool path_matches(std::string_view pattern, std::string_view path) {
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  return segments_match(split(pattern, '/'), split(path, '/'));
}

}  // namespace benchgate
