#include "adapters/drivers/choice.hpp"

#include <algorithm>
#include <array>

#include "core/util/error.hpp"

namespace benchgate {
namespace {

struct KnownHarness {
  const Driver* driver;
  Recognised recognised;
};

std::vector<KnownHarness> harnesses_for(std::optional<Tool> tool) {
#define BENCHGATE_DRIVER_ENTRY(name, recognised) {&name##_driver(), Recognised::recognised},
  std::vector<KnownHarness> known{BENCHGATE_DRIVERS(BENCHGATE_DRIVER_ENTRY)};
#undef BENCHGATE_DRIVER_ENTRY
  if (tool == Tool::cargo) tool = Tool::criterion;
  std::erase_if(known, [&](const KnownHarness& one) {
    return tool ? one.driver->tool() != tool : one.recognised == Recognised::by_tool_and_command;
  });
  return known;
}

/// A program that ignores its arguments measures, whatever it is asked.
bool has_measured(const Answer& answer) {
  try {
    return std::ranges::any_of(plain_driver().read(answer, {}).benchmarks, [](const Result& result) {
      return result.status == Status::ok && !result.metric.unit().empty();
    });
  } catch (const InputError&) {
    return false;
  }
}

/// Such a side will fail whatever it is given, so it need not hold the other back.
bool cannot_start(const Completion& completion) {
  constexpr std::array shell_complaints{126, 127};
  return completion.crashed() || std::ranges::count(shell_complaints, completion.exit_code) > 0;
}

/// A command that handles `{out}` or `{filter_file}` itself, with no flag of a harness in sight, is the
/// user's own.
bool is_users_own(const Candidate& side) {
  const auto mentions = [&](std::string_view part) {
    return side.program->command.text().find(part) != std::string::npos;
  };
  return (side.program->names_out_file || side.reads_filter_file) && !mentions("--benchmark") &&
         !mentions(" xml") && (side.reads_filter_file || !mentions("--json"));
}

/// One side's harness, as far as it is known.
class Harness {
 public:
  Harness(const Candidate& candidate, Side side, const Ask& ask)
      : program_(*candidate.program), side_(side), ask_(ask) {
    const std::vector<KnownHarness> known = harnesses_for(candidate.tool);
    const auto take = [&](const auto& fits) {
      const auto found = std::ranges::find_if(known, fits, &KnownHarness::driver);
      is_certain_ = found != known.end();
      if (is_certain_) driver_ = found->driver;
      return is_certain_;
    };
    const bool is_own = !candidate.tool && is_users_own(candidate);
    // Such a script saves its own CSV.
    const bool saves_table = candidate.tool == Tool::triton && program_.names_out_file;
    if (candidate.tool == Tool::trace) driver_ = &traced_program_driver();
    if (known.empty() || (is_own && candidate.reads_filter_file) || saves_table) return;
    if (take([&](const Driver* driver) { return driver->is_named_in(program_.command); })) return;
    if (candidate.tool == Tool::timers)
      throw InputError(
          R"(tool = "timers" needs a run command whose last part is "python3 SCRIPT", "python3 -m MODULE" or "pytest", and that starts Python only there)");
    if (is_own || known.front().recognised != Recognised::by_command_or_help) return;

    const Answer help = ask(side, {program_.command.with({"--help"})});
    is_broken_ = cannot_start(help.completion);
    if (take([&](const Driver* driver) { return driver->wrote_help(help.completion.log + help.results); }))
      return;
    // A wrapper may hide the help, and still pass flags on. A dry run will tell.
    if (!help.completion.timed_out_after && !has_measured(help)) driver_ = known.front().driver;
  }

  const Driver& driver() const { return *driver_; }
  bool is_broken() const { return is_broken_; }

  bool accepts(const Flags& flags) {
    const auto [known, is_new] = answers_.try_emplace(flags, is_certain_);
    const auto launch = is_new ? driver_->dry_run(program_, flags) : std::nullopt;
    if (!launch) return known->second;
    const Answer answer = ask_(side_, *launch);
    const bool took_flags = answer.wrote_probe || (is_certain_ && answer.completion.succeeded());
    return known->second = took_flags && !has_measured(answer);
  }

 private:
  const Program& program_;
  Side side_;
  const Ask& ask_;
  const Driver* driver_ = &plain_driver();
  /// The command or the help showed the harness.
  bool is_certain_ = false;
  bool is_broken_ = false;
  std::map<Flags, bool> answers_;
};

}  // namespace

SuiteMethod DriverChoice::method(const std::string& suite) const {
  const auto harness = drivers.current->tool() ? drivers.current->tool() : drivers.previous->tool();
  return {suite, harness, flags.empty() ? Sampling::own : Sampling::shortened, flags};
}

DriverChoice choose_drivers(const Sides<Candidate>& sides, Sampling sampling, UserSettings user,
                            const Ask& ask) {
  std::map<Side, Harness> harnesses;
  for (const Side side : both_sides) {
    if (sides[side].program == nullptr) continue;
    user.commands.push_back(&sides[side].program->command);
    if (harnesses.try_emplace(side, sides[side], side, ask).first->second.is_broken()) harnesses.erase(side);
  }
  DriverChoice choice;
  if (harnesses.empty()) return choice;

  const Driver& driver = harnesses.begin()->second.driver();
  const bool is_shared = &driver == &harnesses.rbegin()->second.driver();
  if (is_shared && sampling == Sampling::shortened) {
    for (const Flags& flags : driver.short_flags(user)) {
      if (!std::ranges::all_of(harnesses, [&](auto& entry) { return entry.second.accepts(flags); })) continue;
      choice.flags = flags;
      break;
    }
  }
  for (auto& [side, harness] : harnesses) {
    if (harness.accepts(choice.flags)) choice.drivers[side] = &harness.driver();
  }
  return choice;
}

}  // namespace benchgate
