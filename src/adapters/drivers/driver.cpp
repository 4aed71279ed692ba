#include "adapters/drivers/driver.hpp"

#include <algorithm>

#include "adapters/formats/results.hpp"

namespace benchgate {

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
  return read_results(answer.results, "its results", options);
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
