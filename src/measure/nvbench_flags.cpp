#include "measure/nvbench_flags.hpp"

#include <algorithm>
#include <set>

#include "model/text.hpp"

namespace benchgate::nvbench_flags {
namespace {

/// Linux takes 128 KiB for the whole quoted command.
constexpr std::size_t longest_selection = 80'000;

bool has_flag(const std::string& command, std::initializer_list<std::string_view> spellings) {
  return std::ranges::any_of(split(command, ' '), [&](const std::string& word) {
    return std::ranges::find(spellings, word) != spellings.end();
  });
}

std::vector<std::string> flags_for(const Result& state) {
  std::string benchmark = sweep_name(state.id.name, state.axes);
  if (const std::string device = " (" + state.scope + ')'; benchmark.ends_with(device))
    benchmark.resize(benchmark.size() - device.size());
  std::vector<std::string> flags{"-b", benchmark};
  for (const auto& [axis, value] : state.axes) {
    // nvbench would read such a value as a list or a range, so that axis runs whole.
    if (value.empty() || value.find_first_of("[],: ") != std::string::npos) continue;
    flags.insert(flags.end(),
                 {"-a", value.starts_with("2^") ? axis + "[pow2]=" + value.substr(2) : axis + '=' + value});
  }
  return flags;
}

}  // namespace

std::vector<std::string> for_measuring(const std::string& command, const std::string& out_file) {
  std::vector<std::string> flags;
  if (!out_file.empty()) flags = {"--json", out_file};
  if (!has_flag(command, {"-d", "--device", "--devices"})) flags.insert(flags.end(), {"-d", "0"});
  return flags;
}

bool can_narrow(const std::string& command) {
  return !has_flag(command, {"-b", "--benchmark"});
}

std::vector<std::vector<std::string>> selecting(std::span<const Result* const> states) {
  std::set<std::vector<std::string>> distinct;
  for (const Result* state : states) distinct.insert(flags_for(*state));
  std::vector<std::vector<std::string>> processes;
  std::size_t bytes = 0;
  for (const auto& flags : distinct) {
    if (processes.empty() || bytes > longest_selection) {
      processes.emplace_back();
      bytes = 0;
    }
    for (const std::string& flag : flags) bytes += shell_quote(flag).size() + 1;
    processes.back().insert(processes.back().end(), flags.begin(), flags.end());
  }
  return processes;
}

}  // namespace benchgate::nvbench_flags
