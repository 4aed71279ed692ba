#include <algorithm>
#include <set>

#include "adapters/drivers/driver.hpp"
#include "adapters/formats/readers.hpp"

namespace benchgate {
namespace {

bool chooses_catch2_output(const Program& program) {
  const ShellCommand& command = program.command;
  return program.names_out_file || command.args_placeholders() > 1 || command.sets("-r") ||
         command.sets("--reporter") || command.sets("-o") || command.sets("--out");
}

std::string escape_test_name(std::string_view name) {
  std::string escaped;
  for (const char c : name) {
    if (std::string_view("\\,[]*~\"").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return name.starts_with('-') ? '"' + escaped + '"' : escaped;
}

class Catch2Driver : public Driver {
 public:
  std::optional<Tool> tool() const override { return Tool::catch2; }

  bool wrote_help(std::string_view text) const override {
    return text.find("--benchmark-no-analysis") != std::string_view::npos;
  }

  std::vector<Flags> short_flags(const UserSettings& user) const override {
    // The analysis takes longer than the samples, and gives only bounds that rounds replace.
    const Flags flags = user.unless_set({{"--benchmark-samples", "20"}}) +
                        (user.sets_any({"--benchmark-resamples", "--benchmark-confidence-interval"})
                             ? Flags{}
                             : user.unless_set({{"--benchmark-no-analysis"}}));
    return {flags + user.unless_set({{"--benchmark-warmup-time", "10"}}), flags};
  }

  /// Catch2 counts samples, and not time. Its own hundred stand for half a second.
  std::optional<Seconds> short_length(const Flags& flags) const override {
    return flags.front() == "--benchmark-samples" ? std::optional(Seconds(0.1)) : std::nullopt;
  }

  Flags window_flags(const Flags& flags, Seconds length) const override {
    Flags longer = flags;
    longer.at(1) = std::to_string(std::min(100, int(200 * length.count())));
    return longer;
  }

  std::optional<Launch> dry_run(const Program& program, const Flags& flags) const override {
    return Launch{program.command.with(flags + Flags{"--help"})};
  }

  /// Catch2 lists only test cases, so each benchmark runs once.
  std::optional<Launch> listing(const Program& program) const override {
    const UserSettings user{{&program.command}};
    return whole(program, user.unless_set({{"--benchmark-samples", "1"}, {"--benchmark-no-analysis"}}));
  }

  Launch whole(const Program& program, const Flags& flags) const override {
    // A file keeps the XML apart from what the tests print.
    return {program.command.with(chooses_catch2_output(program)
                                     ? flags
                                     : flags + Flags{"--reporter", "xml", "--out", program.out_file})};
  }

  bool can_narrow(const Program& program) const override {
    // Only the XML tells a test case from its sections.
    return !chooses_catch2_output(program) || program.command.sets("xml");
  }

  std::vector<Launch> narrowed(const Program& program, const Flags& flags,
                               const Subset& subset) const override {
    std::set<std::string> test_cases;
    for (const Result* benchmark : subset.wanted) {
      if (benchmark->selector.empty()) return {};
      test_cases.insert(escape_test_name(benchmark->selector.front()));
    }
    // Catch2 joins the first alternative to the user's last one with "and", so the first is given twice.
    std::string specification = *test_cases.begin();
    for (const std::string& name : test_cases) specification += ',' + name;
    if (specification.size() > longest_selection) return {};
    return {whole(program, flags + Flags{specification})};
  }

  std::string log_of(const Answer& answer) const override {
    return answer.completion.log + catch2_failures(answer.results);
  }
};

}  // namespace

const Driver& catch2_driver() {
  static const Catch2Driver driver;
  return driver;
}

}  // namespace benchgate
