#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/core.h>

#include "adapters/drivers/driver.hpp"
#include "adapters/drivers/name_pattern.hpp"
#include "adapters/formats/csv.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/json_view.hpp"
#include "adapters/formats/steady_names.hpp"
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

/// Only JSON has the indices that tell namesakes apart. In any other format their order must.
Flags google_order_flags(const Program& program, const Flags& flags) {
  const std::string text = lower_case(program.command.text() + ' ' + shell_words(flags));
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  const auto asks_for = [&](const std::string& setting) {
    return has(setting + "=json") || has(setting + "='json") || has(setting + "=\"json");
  };
  const bool is_json =
      !program.names_out_file ||
      (has("benchmark_out=") ? !has("benchmark_out_format") || asks_for("benchmark_out_format")
                             : asks_for("benchmark_format"));
  return !is_json && has("benchmark_enable_random_interleaving")
             ? Flags{"--benchmark_enable_random_interleaving=false"}
             : Flags{};
}

/// A name is a line, unless a newer version follows --benchmark_format. Several programs may have printed.
std::vector<std::string> listed_google_names(const std::string& text) {
  std::vector<std::string> names;
  bool is_csv = false;
  for (std::string_view rest = text; !trim(rest).empty();) {
    if (rest.starts_with("{\n")) {
      const JsonDocument document(text, rest);
      for (const JsonView entry : document.root()["benchmarks"].items())
        names.push_back(entry["name"].text());
      continue;
    }
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    const bool is_header = line == "name" && rest.starts_with('"');
    is_csv = is_header || (is_csv && line.starts_with('"'));
    if (!is_header && !trim(line).empty()) names.emplace_back(is_csv ? csv_cells(line, ',').front() : line);
  }
  return names;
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

  std::optional<Seconds> short_length(const Flags& flags) const override {
    if (std::ranges::count(flags, "--benchmark_min_time=0.02") == 0) return std::nullopt;
    return Seconds(6 * 0.02);
  }

  /// Each repetition would start the benchmark's function anew.
  Flags window_flags(const Flags& /*flags*/, Seconds length) const override {
    return {"--benchmark_repetitions=1", fmt::format("--benchmark_min_time={:.3f}", length.count())};
  }

  std::optional<Marking> marking(const Program& program, const Flags& flags, bool is_brief) const override {
    const std::string shuffle = "--benchmark_enable_random_interleaving";
    Flags own{is_brief ? "--benchmark_repetitions=1" : "--benchmark_repetitions=3",
              is_brief ? "--benchmark_min_time=0.002" : "--benchmark_min_time=0.03",
              "--benchmark_format=json", "--benchmark_report_aggregates_only=false",
              "--benchmark_display_aggregates_only=false"};
    if (program.command.sets(shuffle) || std::getenv("BENCHMARK_ENABLE_RANDOM_INTERLEAVING") != nullptr)
      own.push_back(shuffle + "=false");
    return Marking{.flags = own,
                   .mark = R"("repetition_index": 0,)",
                   .repeats = flags.empty() ? 1.0 : 6.0,
                   .further_sampling = Seconds(flags.empty() ? 0.7 : 0.03)};
  }

  std::optional<Launch> dry_run(const Program& program, const Flags& flags) const override {
    return Launch{program.command.with(
        flags + Flags{"--benchmark_list_tests=true", "--benchmark_out=" + program.probe_file().string()})};
  }

  std::optional<Launch> listing(const Program& program) const override {
    return Launch{program.command.with({"--benchmark_list_tests=true"})};
  }

  ResultSet read_listing(const Answer& answer, const ReadOptions& options) const override {
    ResultSet listed;
    const std::string& names = trim(answer.results).empty() ? answer.completion.output : answer.results;
    for (const std::string& name : listed_google_names(names))
      listed.benchmarks.push_back({.id = {.name = without_addresses(name)}});
    number_namesakes(listed.benchmarks);
    make_names_steady(listed.benchmarks, options.checkout_paths);
    return listed;
  }

  ResultSet read(const Answer& answer, const ReadOptions& options) const override {
    ResultSet results = Driver::read(answer, options);
    for (Result& result : results.benchmarks) {
      const auto has = [&](std::string_view part) {
        return result.own_name().find(part) != std::string::npos;
      };
      // A manual time may come from any clock, unless the program also names the GPU that it used.
      // benchgate's own harness, which alone names a driver, sets every length itself.
      result.needs_no_window = !results.testbed.driver.empty() || has("/iterations:") || has("/min_time:") ||
                               (has("/manual_time") && !results.testbed.device.empty());
    }
    return results;
  }

  Launch whole(const Program& program, const Flags& flags) const override {
    return {program.command.with(flags + google_order_flags(program, flags) + google_output_flags(program))};
  }

  bool can_narrow(const Program& /*program*/) const override { return true; }

  std::vector<Launch> narrowed(const Program& program, const Flags& flags,
                               const Subset& subset) const override {
    std::vector<Launch> launches;
    // The last filter wins, and the names were all within the user's own.
    for (const std::string& pattern : patterns_for(own_names(subset.wanted)))
      launches.push_back(whole(program, flags + Flags{"--benchmark_filter=" + pattern}));
    return launches;
  }
};

}  // namespace

const Driver& google_benchmark_driver() {
  static const GoogleBenchmarkDriver driver;
  return driver;
}

}  // namespace benchgate
