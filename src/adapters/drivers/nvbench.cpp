#include <algorithm>
#include <set>

#include "adapters/drivers/driver.hpp"

namespace benchgate {
namespace {

using Word = ShellCommand::Word;

bool starts_benchmark(const Word& word) {
  return word.text == "-b" || word.text == "--benchmark";
}

/// The user's words from their first `-b` on. Options after a `-b` apply to that benchmark alone.
std::span<const Word> users_benchmarks(const ShellCommand& command) {
  // Without {args}, the program that takes our flags is the last one.
  const auto takes_flags = [&](const ShellCommand::Words& words) {
    return std::ranges::find(words, args_placeholder, &Word::text) != words.end();
  };
  const auto& programs = command.programs();
  const auto marked = std::ranges::find_if(programs, takes_flags);
  const ShellCommand::Words& words = marked != programs.end() ? *marked : programs.back();
  return {std::ranges::find_if(words, starts_benchmark), words.end()};
}

/// Each `-b` of the user's with its options, and the edits that take them out of the command.
struct UsersBenchmarks {
  std::vector<std::string> groups;
  std::vector<ShellCommand::Edit> removal;
};

UsersBenchmarks split_benchmarks(const ShellCommand& command) {
  const std::set<std::string> printers{"--csv", "--json", "--jsonbin", "--markdown", "--md"};
  UsersBenchmarks split;
  const auto words = users_benchmarks(command);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word& word = words[i];
    // These apply to the whole program wherever they stand, and must not be repeated.
    if (printers.contains(word.text) || (i > 0 && printers.contains(words[i - 1].text)) ||
        word.text == args_placeholder)
      continue;
    if (starts_benchmark(word)) split.groups.emplace_back();
    split.groups.back() += ' ' + command.source_of(word);
    split.removal.push_back({word.begin, word.end, ""});
  }
  return split;
}

/// Our options must come before any `-b`. `selection` is already quoted, and replaces the user's own.
Launch nvbench_launch(const ShellCommand& command, Flags options, const Flags& last,
                      const std::string& selection = {}) {
  const auto own = users_benchmarks(command);
  // The chosen GPU is the first that the process can see. A -d of the user's after a -b still wins.
  const ShellCommand before(command.text().substr(0, own.empty() ? std::string::npos : own.front().begin));
  if (!before.sets("-d") && !before.sets("--device") && !before.sets("--devices"))
    options = options + Flags{"-d", "0"};
  // nvbench has set this itself since 2024. Before that, CUDA 12's lazy loading blocks its first kernel for
  // 30 s.
  const Environment eager{{"CUDA_MODULE_LOADING", "EAGER"}};
  if (own.empty()) return {.script = command.with(options + last), .defaults = eager};
  auto edits = selection.empty() ? std::vector<ShellCommand::Edit>{} : split_benchmarks(command).removal;
  edits.insert(edits.begin(), {own.front().begin, own.front().begin, shell_words(options) + selection + ' '});
  return {.script = command.with_at(own.back().end, last, std::move(edits)), .defaults = eager};
}

Flags nvbench_output_flags(const Program& program) {
  // Several programs would overwrite one file, but can share standard output.
  if (program.command.args_placeholders() > 1) return {"--json", "stdout"};
  return program.names_out_file ? Flags{} : Flags{"--json", program.out_file};
}

/// The wanted states and their namesakes, since a namesake's number depends on those before it.
std::vector<const Result*> with_namesakes(const Subset& subset) {
  std::set<std::string> names;
  for (const Result* state : subset.wanted) names.insert(state->own_name());
  std::vector<const Result*> states;
  for (const Result& state : subset.all) {
    if (names.contains(state.own_name())) states.push_back(&state);
  }
  return states;
}

class NvbenchDriver : public Driver {
 public:
  std::optional<Tool> tool() const override { return Tool::nvbench; }

  bool wrote_help(std::string_view text) const override {
    return text.find("--help-axes") != std::string_view::npos;
  }

  std::vector<Flags> short_flags(const UserSettings& user) const override {
    if (user.sets_any({"--profile", "--run-once"})) return {};
    const bool needs_batches = std::ranges::any_of(
        user.metrics, [](const std::string& metric) { return metric.starts_with("nv/batch/"); });
    const bool has_criterion =
        user.sets_any({"--stopping-criterion", "--max-angle", "--min-r2", "--target-samples"});
    // Every version stops at --min-samples once the time and the noise are no obstacle, and a slow state at
    // --timeout. Until 2026,
    // --min-time is also the length of the batch.
    const Flags stopping = has_criterion ? Flags{}
                                         : user.unless_set({{"--min-samples", "20"},
                                                            {"--min-time", needs_batches ? "0.01" : "1e-6"},
                                                            {"--max-noise", "1e6"},
                                                            {"--timeout", needs_batches ? "0.02" : "0.005"}});
    // A benchmark may have chosen another criterion, which would refuse those flags.
    const Flags criterion = has_criterion ? Flags{} : Flags{"--stopping-criterion", "stdrel"};
    const Flags batches = user.sets_any({"--batch-target-time", "--no-batch"}) ? Flags{}
                          : needs_batches ? Flags{"--batch-target-time", "0.01"}
                                          : Flags{"--no-batch"};
    // It would drop a throttled sample, which may be a slow state's only one. benchgate drops the round.
    const Flags throttling = user.unless_set({{"--throttle-threshold", "0"}});
    const Flags chosen = (user.sets_any({"--min-time", "--max-noise"}) ? Flags{} : criterion) + stopping;
    return {chosen + throttling + batches, chosen + throttling, chosen + batches, chosen, stopping};
  }

  std::optional<Marking> marking(const Program& /*program*/, const Flags& flags,
                                 bool is_brief) const override {
    const Flags sampling =
        is_brief ? Flags{"--min-samples", "3", "--timeout", "0.001"} : Flags{"--timeout", "0.05"};
    return Marking{.flags = flags + sampling,
                   .mark = "Run:  ",
                   .marks_before_first = 1,
                   .further_sampling = Seconds(0.003)};
  }

  std::optional<Launch> dry_run(const Program& program, const Flags& flags) const override {
    // It opens the file, and stops at --version, as it reaches each.
    return nvbench_launch(program.command, flags, {"--json", program.probe_file(), "--version"});
  }

  /// Its own list ignores -b and -a, so each state is run once and then skipped.
  std::optional<Launch> listing(const Program& program) const override {
    return whole(program, {"--skip-time", "1e9"});
  }

  Launch whole(const Program& program, const Flags& flags) const override {
    return nvbench_launch(program.command, flags, nvbench_output_flags(program));
  }

  bool can_narrow(const Program& program) const override {
    const ShellCommand& command = program.command;
    // A -b inside quotes cannot be taken out, and more of them would add to it.
    return command.args_placeholders() <= 1 &&
           (!users_benchmarks(command).empty() || !command.sets("--benchmark"));
  }

  std::vector<Launch> narrowed(const Program& program, const Flags& flags,
                               const Subset& subset) const override {
    const std::vector<std::string> groups = split_benchmarks(program.command).groups;
    std::set<std::vector<std::string>> seen;
    std::string selection;
    Flags words;
    for (const Result* state : with_namesakes(subset)) {
      const std::vector<std::string>& selector = state->selector;
      if (selector.empty()) return {};
      if (!seen.insert(selector).second) continue;
      // A name may be a number, or stand twice, so a benchmark goes by its position.
      const std::size_t position = std::stoul(selector.front());
      if (!groups.empty() && position >= groups.size()) return {};
      Flags own = groups.empty() ? Flags{"-b", selector.front()} : Flags{};
      for (const std::string& axis : std::span(selector).subspan(1)) own = std::move(own) + Flags{"-a", axis};
      selection += (groups.empty() ? "" : groups[position]) + ' ' + shell_words(own);
      words = std::move(words) + own;
    }
    if (selection.size() > longest_selection) return {};
    const Flags output = nvbench_output_flags(program);
    return {groups.empty() ? nvbench_launch(program.command, flags, output + words)
                           : nvbench_launch(program.command, flags, output, selection)};
  }
};

}  // namespace

const Driver& nvbench_driver() {
  static const NvbenchDriver driver;
  return driver;
}

}  // namespace benchgate
