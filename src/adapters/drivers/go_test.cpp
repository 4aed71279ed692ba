#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/drivers/driver.hpp"
#include "adapters/drivers/name_pattern.hpp"
#include "adapters/formats/steady_names.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Empty unless the command measures with `go test`, and does not just compile with it.
std::span<const ShellCommand::Word> go_test_words(const ShellCommand& command) {
  const auto words = command.invocation_of("go", "test");
  return std::ranges::find(words, "-c", &ShellCommand::Word::text) == words.end() ? words : words.first(0);
}

Launch go_launch(const ShellCommand& command, Flags flags) {
  const auto words = go_test_words(command);
  if (words.empty()) {
    // A compiled test takes only the long spellings, such as -test.bench.
    for (std::string& flag : flags) flag.insert(1, "test.");
    return {command.with(flags)};
  }
  // What follows -args is for the test's own code.
  const auto end = std::ranges::find(words, "-args", &ShellCommand::Word::text);
  return {command.with_at(std::prev(end)->end, flags)};
}

/// Go matches each level of a name on its own, so there is an alternative for each parent.
std::string go_pattern(const Subset& subset) {
  std::map<std::string, std::vector<std::string>> children;
  for (const Result* benchmark : subset.wanted) {
    for (const std::string& printed : benchmark->selector) {
      const std::string name = without_addresses(printed);
      const std::size_t leaf = name.rfind('/') + 1;
      std::string parent;
      for (const std::string& level : split(name.substr(0, leaf), '/'))
        parent += '^' + escape_regex(level) + "$/";
      children[parent].push_back(name.substr(leaf));
    }
  }
  std::string pattern;
  for (const auto& [parent, names] : children) {
    for (const std::string& leaves : patterns_for({names.begin(), names.end()}))
      pattern += (pattern.empty() ? "" : "|") + parent + leaves;
  }
  return pattern;
}

/// The value of the user's last -bench.
std::string users_bench_pattern(const ShellCommand& command) {
  std::string pattern = ".";
  for (const ShellCommand::Words& words : command.programs()) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i].text;
      const std::string flag = word.substr(0, word.find('='));
      if (!flag.ends_with("-bench") && !flag.ends_with("-test.bench")) continue;
      if (!flag.starts_with('-')) continue;
      if (flag.size() < word.size()) pattern = word.substr(flag.size() + 1);
      if (flag.size() == word.size() && i + 1 < words.size()) pattern = words[i + 1].text;
    }
  }
  return pattern;
}

/// Each test program ends in PASS or FAIL, and then `go test` gives a line to its package.
bool has_unfinished_go_program(const std::string& output) {
  bool has_ended = false;
  bool has_any_ended = false;
  for (const std::string& line : split(output, '\n')) {
    const std::string_view text = line;
    // The second spelling of each is that of -json.
    const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
    const bool has_failed = text.starts_with("FAIL\t") || has(R"("Output":"FAIL\t)");
    if (has_failed && !has_ended) return true;
    // A panic first lets the main goroutine go on, which may print a row of no calls, pass and exit.
    if (has(" NaN ns/op") && (has(" 0\t") || has(R"( 0\t)"))) return true;
    if (has_failed || text.starts_with("ok  \t") || has(R"("Output":"ok  \t)")) has_ended = false;
    if (text.ends_with("PASS") || text.ends_with("FAIL") || has(R"(PASS\n")") || has(R"(FAIL\n")"))
      has_any_ended = has_ended = true;
  }
  // A compiled test has no such line, and a filter behind a pipe may have dropped them all.
  return !has_any_ended && output.find("\ngoroutine ") != std::string::npos;
}

class GoTestDriver : public Driver {
 public:
  std::optional<Tool> tool() const override { return Tool::go; }

  bool is_named_in(const ShellCommand& command) const override { return !go_test_words(command).empty(); }

  bool wrote_help(std::string_view text) const override {
    return text.find("-test.benchtime") != std::string_view::npos ||
           text.find("go help testflag") != std::string_view::npos;
  }

  std::vector<Flags> short_flags(const UserSettings& user) const override {
    if (user.sets_any({"-benchtime", "--benchtime", "-test.benchtime", "--test.benchtime"})) return {};
    return {{"-benchtime=10ms"}};
  }

  std::optional<Seconds> short_length(const Flags& /*flags*/) const override { return Seconds(0.01); }

  Flags window_flags(const Flags& /*flags*/, Seconds length) const override {
    return {fmt::format("-benchtime={:.0f}ms", 1000 * length.count())};
  }

  Flags few_calls_flags() const override { return {"-benchtime=3x"}; }

  /// `-list` shows no sub-benchmarks, so each benchmark runs once.
  std::optional<Launch> listing(const Program& program) const override {
    return whole(program, {"-benchtime=1x"});
  }

  /// Each function runs in a process of its own.
  std::optional<Launch> listing_past_crashes(const Program& program) const override {
    const std::string pattern = users_bench_pattern(program.command);
    const std::size_t slash = std::min(pattern.find('/'), pattern.size());
    const std::string out_file = shell_quote(program.out_file.string());
    const auto printing = [&](const Flags& flags) {
      return fmt::format("({0}\n); cat {1} 2>/dev/null; rm -f {1}", whole(program, flags).script, out_file);
    };
    const std::string one =
        printing({"-benchtime=1x", "-bench=^BENCHGATE_FUNCTION$" + pattern.substr(slash)});
    return Launch{fmt::format(
        R"sh(for function in $({{ {}; }} | grep -oE '(^|")Benchmark[^"\\]*' | tr -d '"' | sort -u); do {}; done)sh",
        printing({"-list=" + pattern.substr(0, slash)}),
        replace_all(one, "BENCHGATE_FUNCTION", R"('"$function"')"))};
  }

  bool was_cut_short(const Answer& answer) const override {
    return has_unfinished_go_program(answer.results + '\n' + answer.completion.error_output);
  }

  Launch whole(const Program& program, const Flags& flags) const override {
    return go_launch(program.command, flags);
  }

  bool can_narrow(const Program& /*program*/) const override { return true; }

  std::vector<Launch> narrowed(const Program& program, const Flags& flags,
                               const Subset& subset) const override {
    if (std::ranges::any_of(subset.wanted, [](const Result* one) { return one->selector.empty(); }))
      return {};
    const std::string pattern = go_pattern(subset);
    if (pattern.size() > longest_selection) return {};
    // The last filter wins, and the names were all within the user's own.
    return {whole(program, flags + Flags{"-bench=" + pattern})};
  }
};

}  // namespace

const Driver& go_test_driver() {
  static const GoTestDriver driver;
  return driver;
}

}  // namespace benchgate
