#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "adapters/drivers/driver.hpp"
#include "adapters/formats/steady_names.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::array julia_hooks{
#include "julia_hooks.inc"
};

constexpr Seconds julia_short_length(0.1);

/// `skipped` is a Julia expression for the numbers of the benchmarks to leave out.
Launch julia_launch(const Program& program, const Flags& flags, const std::string& skipped) {
  const auto words = program.command.invocation_of("julia");
  // After the user's own options, since the hooks run the script themselves. juliaup's +VERSION must stay
  // first.
  std::size_t script = 1;
  const auto is_script = [&](std::size_t i) {
    return words[i].text == "--" ||
           (words[i].text.ends_with(".jl") && !words[i].text.starts_with('-') && words[i - 1].text != "-L" &&
            words[i - 1].text != "--load" && words[i - 1].text != "--project");
  };
  while (script < words.size() && !is_script(script) && words[script].text != "-e" &&
         words[script].text != "--eval")
    ++script;
  if (script == words.size()) script = words.size() > 1 && words[1].text.starts_with('+') ? 2 : 1;
  const std::size_t place = words[script - 1].end;

  // The folders are benchgate's own temporary ones, whose names a raw string can hold.
  const std::string start = fmt::format(
      R"(Benchgate.start(; shortens={}, window={:.3f}, skipped={}, folder=raw"{}", saves_results={}))",
      !flags.empty(), window_in(flags).value_or(julia_short_length).count(), skipped,
      program.out_file.parent_path().string(), !program.names_out_file);
  const fs::path file = program.input_folder / "benchgate.jl";
  return {program.command.with({}, {{place, place, ' ' + shell_words({"--load", file})}}),
          {{file.filename(), julia_hooks.front() + start + '\n'}}};
}

/// The hooks write a number, a cost and a name for each benchmark that the script saved, each ended by a zero
/// byte.
std::vector<Result> numbered_benchmarks(const Answer& answer, const ReadOptions& options) {
  const auto fields = split(answer.index, '\0');
  std::vector<Result> benchmarks;
  for (std::size_t i = 0; i + 2 < fields.size(); i += 3) {
    // The number goes back into Julia code.
    if (fields[i].empty() || fields[i].find_first_not_of("0123456789") != std::string::npos) continue;
    benchmarks.push_back(
        {.id = {.name = fields[i + 2]}, .selector = {fields[i]}, .cost = parse_number(fields[i + 1])});
  }
  make_names_steady(benchmarks, options.checkout_paths);
  return benchmarks;
}

class JuliaDriver : public Driver {
 public:
  std::optional<Tool> tool() const override { return Tool::julia; }

  bool is_named_in(const ShellCommand& command) const override {
    return !command.invocation_of("julia").empty();
  }

  /// These are no flags of Julia's. They say what the hooks set.
  std::vector<Flags> short_flags(const UserSettings& /*user*/) const override {
    return {{"seconds=0.1", "gcscrub=incremental"}};
  }

  std::optional<Seconds> short_length(const Flags& /*flags*/) const override { return julia_short_length; }

  Flags window_flags(const Flags& /*flags*/, Seconds length) const override {
    return described_window(length);
  }

  std::optional<Launch> listing(const Program& program) const override {
    return julia_launch(program, described_window(julia_short_length), "1:typemax(Int)");
  }

  ResultSet read_listing(const Answer& answer, const ReadOptions& options) const override {
    return {numbered_benchmarks(answer, options)};
  }

  Launch whole(const Program& program, const Flags& flags) const override {
    return julia_launch(program, flags, "Int[]");
  }

  bool can_narrow(const Program& /*program*/) const override { return true; }

  std::vector<Launch> narrowed(const Program& program, const Flags& flags,
                               const Subset& subset) const override {
    // Only what is known to be unwanted is skipped, since the script may use other benchmarks' results
    // itself.
    std::set<std::string> skipped;
    for (const Result& one : subset.all) skipped.insert(one.selector.begin(), one.selector.end());
    for (const Result* one : subset.wanted) {
      if (one->selector.empty()) return {};
      skipped.erase(one->selector.front());
    }
    return {julia_launch(program, flags, fmt::format("Int[{}]", fmt::join(skipped, ",")))};
  }

  ResultSet read(const Answer& answer, const ReadOptions& options) const override {
    ResultSet results = Driver::read(answer, options);
    std::map<std::string, Result> numbered;
    for (Result& one : numbered_benchmarks(answer, options)) numbered[one.id.name] = std::move(one);
    for (Result& result : results.benchmarks) {
      const auto found =
          numbered.find(numbered.contains(result.id.name) ? result.id.name : result.own_name());
      if (found == numbered.end()) continue;
      result.selector = found->second.selector;
      result.cost = found->second.cost;
    }
    return results;
  }
};

}  // namespace

const Driver& julia_driver() {
  static const JuliaDriver driver;
  return driver;
}

}  // namespace benchgate
