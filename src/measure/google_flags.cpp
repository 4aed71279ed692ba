#include "measure/google_flags.hpp"

#include <algorithm>
#include <cctype>

namespace benchgate::google_flags {
namespace {

/// std::regex gives up at 100,000 states, and Linux at 128 KiB for the whole quoted command.
constexpr std::size_t longest_filter = 24'000;

std::string escape_regex(const std::string& name) {
  // POSIX defines a backslash only before these, and some libraries reject any other.
  constexpr std::string_view special = R"(.[\()*+?{|^$)";
  std::string escaped;
  for (const char c : name) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

bool sets(const std::string& command, const std::string& flag) {
  std::string variable = flag;
  std::ranges::transform(variable, variable.begin(), [](unsigned char c) { return char(std::toupper(c)); });
  const std::string padded = command + ' ';
  return std::ranges::any_of(std::vector{"--" + flag + '=', "--" + flag + ' ', variable + '='},
                             [&](const std::string& form) { return padded.find(form) != std::string::npos; });
}

std::vector<std::string> for_measuring(const std::string& command) {
  std::vector<std::string> flags;
  const auto add = [&](const std::string& flag, const std::string& value) {
    if (!sets(command, flag)) flags.push_back("--" + flag + '=' + value);
  };
  // An even count in random order turns what ran before a benchmark from a bias into noise.
  add("benchmark_repetitions", "6");
  add("benchmark_enable_random_interleaving", "true");
  // Evidence comes from more processes, not longer ones. A bare number is the one spelling that every
  // version takes.
  add("benchmark_min_time", "0.02");
  return flags;
}

std::vector<std::string> filters_for(const std::set<std::string>& names) {
  std::vector<std::string> filters;
  for (const std::string& name : names) {
    const std::string escaped = escape_regex(name);
    if (filters.empty() || filters.back().size() + escaped.size() > longest_filter) {
      filters.push_back("--benchmark_filter=^(" + escaped);
    } else {
      filters.back() += '|' + escaped;
    }
  }
  for (std::string& filter : filters) filter += ")$";
  return filters;
}

}  // namespace benchgate::google_flags
