#include "adapters/drivers/driver.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/formats/pattern_suggestion.hpp"
#include "adapters/formats/results.hpp"
#include "adapters/formats/text_input.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view window_prefix = "window=";

}  // namespace

bool UserSettings::sets(std::string_view flag) const {
  return std::ranges::find(variables, flag) != variables.end() ||
         std::ranges::any_of(commands, [&](const ShellCommand* command) { return command->sets(flag); });
}

bool UserSettings::sets_any(std::initializer_list<std::string_view> flags) const {
  return std::ranges::any_of(flags, [&](std::string_view flag) { return sets(flag); });
}

Flags UserSettings::unless_set(const std::vector<Flags>& options) const {
  Flags flags;
  for (const Flags& option : options) {
    if (!sets(option.front())) flags = std::move(flags) + option;
  }
  return flags;
}

ResultSet Driver::read(const Answer& answer, const ReadOptions& options) const {
  const std::string& errors = answer.completion.error_output;
  if (options.tool == Tool::pattern)
    return read_results(answer.results + '\n' + errors, "its output", options);
  try {
    return read_results(answer.results, "its results", options);
  } catch (const InputError& error) {
    // Only a pattern reads standard error.
    const auto there = options.tool || tool() ? std::nullopt : suggest_pattern(clean_text(errors));
    if (!there || !there->has_unit || suggest_pattern(answer.results)) throw;
    throw InputError(fmt::format("{}; it printed measurements on standard error, and {}", error.what(),
                                 pattern_advice(clean_text(errors))));
  }
}

Flags described_window(Seconds length) {
  return {fmt::format("{}{:.3f}", window_prefix, length.count())};
}

std::optional<Seconds> window_in(const Flags& flags) {
  if (flags.empty() || !flags.front().starts_with(window_prefix)) return std::nullopt;
  return Seconds(parse_number(flags.front().substr(window_prefix.size())).value());
}

const Driver& traced_program_driver() {
  struct TracedProgram : Driver {
    std::optional<Tool> tool() const override { return Tool::trace; }
  };
  static const TracedProgram driver;
  return driver;
}

const Driver& plain_driver() {
  static const Driver driver;
  return driver;
}

}  // namespace benchgate
