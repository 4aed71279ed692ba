#include <algorithm>
#include <map>

#include "adapters/drivers/driver.hpp"
#include "adapters/drivers/name_pattern.hpp"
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
  std::map<std::string, std::vector<std::string_view>> children;
  for (const Result* benchmark : subset.wanted) {
    for (const std::string_view name : benchmark->selector) {
      const std::size_t leaf = name.rfind('/') + 1;
      std::string parent;
      for (const std::string& level : split(name.substr(0, leaf), '/'))
        parent += '^' + escape_regex(level) + "$/";
      children[parent].push_back(name.substr(leaf));
    }
  }
  std::string pattern;
  for (const auto& [parent, names] : children) {
    for (const std::string& leaves : patterns_for(names))
      pattern += (pattern.empty() ? "" : "|") + parent + leaves;
  }
  return pattern;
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

  /// `-list` shows no sub-benchmarks, so each benchmark runs once.
  std::optional<Launch> listing(const Program& program) const override {
    return whole(program, {"-benchtime=1x"});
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
