#include "measure/google_flags.hpp"

#include <algorithm>
#include <cctype>
#include <span>

namespace benchgate::google_flags {
namespace {

/// std::regex gives up at 100,000 states, and Linux at 128 KiB for the whole quoted command.
constexpr std::size_t longest_filter = 24'000;

std::string escape_regex(std::string_view name) {
  // POSIX defines a backslash only before these, and some libraries reject any other.
  constexpr std::string_view special = R"(.[\()*+?{|^$)";
  std::string escaped;
  for (const char c : name) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// Matches the sorted names from byte `from` on. Shared beginnings are written once, since a plain list of
/// alternatives would cost every benchmark a look at every name.
std::string pattern_for(std::span<const std::string_view> names, std::size_t from) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(names.front(), names.back()).in1 -
                                               names.front().begin());
  std::string pattern = escape_regex(names.front().substr(from, shared - from));
  if (names.size() == 1) return pattern;
  const bool may_end = names.front().size() == shared;
  char opener = '(';
  for (names = names.subspan(may_end ? 1 : 0); !names.empty(); opener = '|') {
    const auto differs = [&](std::string_view name) { return name[shared] != names.front()[shared]; };
    const auto branch = static_cast<std::size_t>(std::ranges::find_if(names, differs) - names.begin());
    pattern += opener + pattern_for(names.first(branch), shared);
    names = names.subspan(branch);
  }
  return pattern + (may_end ? ")?" : ")");
}

void add_filters(std::span<const std::string_view> names, std::vector<std::string>& filters) {
  const std::string pattern = pattern_for(names, 0);
  if (pattern.size() <= longest_filter || names.size() == 1)
    return filters.push_back("--benchmark_filter=^" + pattern + '$');
  add_filters(names.first(names.size() / 2), filters);
  add_filters(names.subspan(names.size() / 2), filters);
}

/// Whether the command already sets this flag, directly or through its environment variable.
bool sets(const std::string& command, const std::string& flag) {
  std::string variable = flag;
  std::ranges::transform(variable, variable.begin(), [](unsigned char c) { return char(std::toupper(c)); });
  const std::string padded = command + ' ';
  return std::ranges::any_of(std::vector{"--" + flag + '=', "--" + flag + ' ', variable + '='},
                             [&](const std::string& form) { return padded.find(form) != std::string::npos; });
}

}  // namespace

std::vector<std::string> for_measuring(const std::string& command, const std::string& out_file) {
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
  if (out_file.empty()) return flags;
  if (sets(command, "benchmark_out")) {
    // The user's own file is left to them.
    flags.emplace_back("--benchmark_format=json");
  } else {
    flags.insert(flags.end(), {"--benchmark_out=" + out_file, "--benchmark_out_format=json"});
  }
  return flags;
}

std::vector<std::string> filters_for(const std::set<std::string>& names) {
  std::vector<std::string> filters;
  if (!names.empty()) add_filters(std::vector<std::string_view>(names.begin(), names.end()), filters);
  return filters;
}

}  // namespace benchgate::google_flags
