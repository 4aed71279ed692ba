#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "adapters/drivers/driver.hpp"
#include "adapters/drivers/name_pattern.hpp"
#include "adapters/formats/steady_names.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// The options of Cargo and of Criterion whose value is the next word.
constexpr auto options_with_values = std::to_array<std::string_view>({"--bench",
                                                                      "--bin",
                                                                      "--color",
                                                                      "--colour",
                                                                      "--config",
                                                                      "--example",
                                                                      "--exclude",
                                                                      "--features",
                                                                      "--jobs",
                                                                      "--manifest-path",
                                                                      "--message-format",
                                                                      "--package",
                                                                      "--profile",
                                                                      "--target",
                                                                      "--target-dir",
                                                                      "--test",
                                                                      "-F",
                                                                      "-Z",
                                                                      "-j",
                                                                      "-p",
                                                                      "--baseline",
                                                                      "--baseline-lenient",
                                                                      "--confidence-level",
                                                                      "--format",
                                                                      "--load-baseline",
                                                                      "--measurement-time",
                                                                      "--noise-threshold",
                                                                      "--nresamples",
                                                                      "--output-format",
                                                                      "--plotting-backend",
                                                                      "--sample-size",
                                                                      "--save-baseline",
                                                                      "--significance-level",
                                                                      "--warm-up-time",
                                                                      "-b",
                                                                      "-c",
                                                                      "-s"});

/// Criterion takes one filter, so the user's must make way for a narrower one.
std::vector<ShellCommand::Edit> without_filter(const ShellCommand& command) {
  const auto words = command.invocation_of("cargo", "bench");
  std::vector<ShellCommand::Edit> edits;
  const auto bench = std::ranges::find(words, "bench", &ShellCommand::Word::text);
  for (auto word = std::ranges::next(bench, 1, words.end()); word != words.end(); ++word) {
    if (std::ranges::find(options_with_values, std::prev(word)->text) != options_with_values.end()) continue;
    const bool is_filter =
        !word->text.starts_with('-') && !word->text.starts_with('$') && word->text != args_placeholder;
    if (is_filter || word->text == "--exact") edits.push_back({word->begin, word->end, ""});
  }
  return edits;
}

Launch criterion_launch(const ShellCommand& command, Flags flags,
                        std::vector<ShellCommand::Edit> edits = {}) {
  // Plots take longer than short samples. Other harnesses of Cargo's refuse this flag, which tells them
  // apart.
  if (!command.sets("--noplot") && !command.sets("-n")) flags.insert(flags.begin(), "--noplot");
  const auto words = command.invocation_of("cargo", "bench");
  if (words.empty()) return {command.with(flags)};
  if (std::ranges::find(words, "--", &ShellCommand::Word::text) == words.end())
    flags.insert(flags.begin(), "--");
  return {command.with_at(words.back().end, flags, std::move(edits))};
}

/// Criterion prints only the first hundred bytes of a name.
constexpr std::size_t longest_title = 100;

std::string printed_name(std::string_view name) {
  if (name.size() <= longest_title) return std::string(name);
  // `abbreviate` cuts between characters too, and ends in a mark of three bytes.
  const std::string cut = abbreviate(std::string(name) + "...", longest_title + 3);
  return cut.substr(0, cut.size() - 3) + "...";
}

class CriterionDriver : public Driver {
 public:
  std::optional<Tool> tool() const override { return Tool::criterion; }

  bool is_named_in(const ShellCommand& command) const override {
    return !command.invocation_of("cargo", "bench").empty();
  }

  bool wrote_help(std::string_view text) const override {
    return text.find("--nresamples") != std::string_view::npos;
  }

  std::vector<Flags> short_flags(const UserSettings& user) const override {
    const auto lasting = [&](const std::string& warm_up, const std::string& measurement) {
      return user.unless_set({{"--warm-up-time", warm_up},
                              {"--measurement-time", measurement},
                              {"--sample-size", "10"},
                              {"--nresamples", "1001"}});
    };
    // Before 0.4 it takes only whole seconds.
    return {lasting("0.05", "0.1"), lasting("1", "1")};
  }

  std::optional<Seconds> short_length(const Flags& flags) const override {
    return std::ranges::count(flags, "0.1") > 0 ? std::optional(Seconds(0.1)) : std::nullopt;
  }

  Flags window_flags(const Flags& flags, Seconds length) const override {
    Flags longer = flags;
    *std::ranges::find(longer, "0.1") = fmt::format("{:.3f}", length.count());
    return longer;
  }

  std::optional<Launch> dry_run(const Program& program, const Flags& flags) const override {
    return whole(program, flags + Flags{"--list"});
  }

  std::optional<Launch> listing(const Program& program) const override { return dry_run(program, {}); }

  ResultSet read_listing(const Answer& answer, const ReadOptions& options) const override {
    ResultSet listed;
    for (const std::string& line : split(answer.results, '\n')) {
      if (line.ends_with(": bench") || line.ends_with(": benchmark"))
        listed.benchmarks.push_back({.id = {.name = printed_name(line.substr(0, line.rfind(':')))}});
    }
    make_names_steady(listed.benchmarks, options.checkout_paths);
    return listed;
  }

  Launch whole(const Program& program, const Flags& flags) const override {
    return criterion_launch(program.command, flags);
  }

  bool can_narrow(const Program& /*program*/) const override { return true; }

  std::vector<Launch> narrowed(const Program& program, const Flags& flags,
                               const Subset& subset) const override {
    std::vector<std::string> alternatives;
    std::vector<std::string_view> whole_names;
    for (const std::string_view name : own_names(subset.wanted)) {
      if (name.size() >= longest_title && name.ends_with("...")) {
        alternatives.push_back('^' + escape_regex(name.substr(0, name.size() - 3)));
      } else {
        whole_names.push_back(name);
      }
    }
    std::string filter;
    for (const std::string& pattern : alternatives + patterns_for(whole_names))
      filter += (filter.empty() ? "" : "|") + pattern;
    if (filter.size() > longest_selection) return {};
    return {criterion_launch(program.command, flags + Flags{filter}, without_filter(program.command))};
  }
};

}  // namespace

const Driver& criterion_driver() {
  static const CriterionDriver driver;
  return driver;
}

}  // namespace benchgate
