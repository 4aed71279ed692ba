#include <algorithm>
#include <cctype>

#include "adapters/drivers/driver.hpp"
#include "adapters/drivers/name_pattern.hpp"
#include "adapters/formats/identity.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Nothing if the user has set it, directly or through its environment variable.
Flags google_flag(const UserSettings& user, const std::string& name, const std::string& value) {
  std::string variable = name;
  std::ranges::transform(variable, variable.begin(), [](unsigned char c) { return char(std::toupper(c)); });
  return user.sets_any({"--" + name, variable}) ? Flags{} : Flags{"--" + name + '=' + value};
}

Flags google_output_flags(const Program& program) {
  const ShellCommand& command = program.command;
  // Several programs would overwrite one file, but can share standard output.
  if (command.args_placeholders() > 1) return {"--benchmark_format=json"};
  if (program.names_out_file) return {};
  // The user's own file is left to them.
  if (command.sets("--benchmark_out") || command.sets("BENCHMARK_OUT")) return {"--benchmark_format=json"};
  return {"--benchmark_out=" + program.out_file.string(), "--benchmark_out_format=json"};
}

class GoogleBenchmarkDriver : public Driver {
 public:
  std::optional<Tool> tool() const override { return Tool::googlecpp; }

  bool wrote_help(std::string_view text) const override {
    return text.find("--benchmark_list_tests") != std::string_view::npos;
  }

  std::vector<Flags> short_flags(const UserSettings& user) const override {
    // An even count in random order turns what ran before a benchmark from a bias into noise.
    const Flags repeat = google_flag(user, "benchmark_repetitions", "6");
    const Flags shuffle = google_flag(user, "benchmark_enable_random_interleaving", "true");
    // Evidence comes from more processes, not longer ones. A bare number is the one spelling that every
    // version takes.
    const Flags shorten = google_flag(user, "benchmark_min_time", "0.02");
    return {repeat + shuffle + shorten, repeat + shorten};
  }

  std::optional<Launch> dry_run(const Program& program, const Flags& flags) const override {
    return Launch{program.command.with(
        flags + Flags{"--benchmark_list_tests=true", "--benchmark_out=" + program.probe_file().string()})};
  }

  std::optional<Launch> listing(const Program& program) const override {
    return Launch{program.command.with({"--benchmark_list_tests=true"})};
  }

  ResultSet read_listing(const Answer& answer, const ReadOptions& /*options*/) const override {
    ResultSet listed;
    const std::string& names = trim(answer.results).empty() ? answer.completion.output : answer.results;
    for (const std::string& name : split(names, '\n')) {
      if (!trim(name).empty()) listed.benchmarks.push_back({.id = {.name = name}});
    }
    number_namesakes(listed.benchmarks);
    return listed;
  }

  Launch whole(const Program& program, const Flags& flags) const override {
    return {program.command.with(flags + google_output_flags(program))};
  }

  bool can_narrow(const Program& /*program*/) const override { return true; }

  std::vector<Launch> narrowed(const Program& program, const Flags& flags,
                               const Subset& subset) const override {
    std::vector<Launch> launches;
    // The last filter wins, and the names were all within the user's own.
    for (const std::string& pattern : patterns_for(own_names(subset.wanted)))
      launches.push_back({program.command.with(flags + google_output_flags(program) +
                                               Flags{"--benchmark_filter=" + pattern})});
    return launches;
  }
};

}  // namespace

const Driver& google_benchmark_driver() {
  static const GoogleBenchmarkDriver driver;
  return driver;
}

}  // namespace benchgate
