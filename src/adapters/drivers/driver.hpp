#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "adapters/drivers/shell_command.hpp"
#include "core/model/job.hpp"
#include "core/model/project.hpp"
#include "core/system/process.hpp"
#include "core/util/units.hpp"

namespace benchgate {

/// One side's benchmark command, and the files that it may use.
struct Program {
  /// Every placeholder but `{args}` is filled in.
  ShellCommand command;
  /// The command has `{out}`, so it says itself where its results go.
  bool names_out_file = false;
  /// Results are read from here, or else from standard output. Its folder is empty at each launch.
  fs::path out_file;
  /// Where a launch's `files` are put. The program can only read it.
  fs::path input_folder;

  /// A dry run asks the harness to write here. That it does shows that it took every flag.
  fs::path probe_file() const { return out_file.parent_path() / "probe.json"; }
  /// Where code that benchgate loads into the program can describe the results.
  fs::path index_file() const { return out_file.parent_path() / "index"; }
};

/// What to ask of a parent: a process that has imported the project, and then waits.
struct Request {
  /// To `compare` is to warm up again, for the rows whose outputs are not identical on the two sides.
  enum class Purpose { list, warm_up, measure, compare };

  Purpose purpose = Purpose::measure;
  bool shortens = false;
  /// Empty for every benchmark.
  std::optional<std::vector<std::string>> names;
  /// The user's patterns, for a program that is not listed first.
  std::vector<std::string> filters;
  /// Set for a longer window than a shortened row usually gets.
  std::optional<Seconds> window;
};

/// One process to start.
struct Launch {
  std::string script;
  /// Names and contents.
  std::map<std::string, std::string> files;
  /// Variables that the process gets unless the user has set them.
  Environment defaults;
  /// If it is set, the script starts a parent. All of a program's requests have one script.
  std::optional<Request> request;
};

/// What a process left behind.
struct Answer {
  Completion completion;
  /// The result file if there is one, or else standard output.
  std::string results;
  /// The probe file was written.
  bool wrote_probe = false;
  /// The contents of the index file.
  std::string index;
  /// Why those files could not be taken, if they could not.
  std::string refusal;
};

/// What the user has set on either side. benchgate adds none of it to either, so that both get the same
/// flags.
struct UserSettings {
  std::vector<const ShellCommand*> commands;
  /// The names of the variables that the commands inherit.
  std::vector<std::string> variables;
  std::vector<std::string> metrics;

  bool sets(std::string_view flag) const;
  bool sets_any(std::initializer_list<std::string_view> flags) const;
  /// Each is a flag and its values. Returns those that the user has not set.
  Flags unless_set(const std::vector<Flags>& options) const;
};

/// The benchmarks that a narrowed round should run.
struct Subset {
  /// In the order in which the program reported them.
  std::vector<const Result*> wanted;
  std::span<const Result> all;
};

/// How to run a program so that its trace can be divided among its benchmarks.
struct Marking {
  Flags flags;
  /// What the harness then prints once for each benchmark. If it is empty, the program labels the parts of
  /// its trace itself, and a result's selector has its label.
  std::string mark;
  /// How many marks it has printed while the first benchmark runs.
  std::size_t marks_before_first = 0;
  /// In a round, each benchmark runs this many times, and each time for this much longer.
  double repeats = 1;
  Seconds further_sampling{0};
};

/// Knows how to steer one harness. It keeps no state and starts no process. The defaults describe a plain
/// command, which only prints results.
class Driver {
 public:
  virtual ~Driver() = default;

  /// Empty for a plain command.
  virtual std::optional<Tool> tool() const { return std::nullopt; }

  /// Whether the command itself shows the harness, as `go test` does.
  virtual bool is_named_in(const ShellCommand& /*command*/) const { return false; }
  /// Whether this is the harness's answer to `--help`.
  virtual bool wrote_help(std::string_view /*text*/) const { return false; }

  /// Ways to shorten each benchmark, the best first. Later ones are for older versions.
  virtual std::vector<Flags> short_flags(const UserSettings& /*user*/) const { return {}; }

  /// About how long those flags sample a benchmark. Empty if its rows need no longer window, because the
  /// flags leave the length alone or the harness times on the GPU.
  virtual std::optional<Seconds> short_length(const Flags& /*flags*/) const { return std::nullopt; }
  /// What takes those flags' place, so that each benchmark runs for about this long in one piece.
  virtual Flags window_flags(const Flags& flags, Seconds /*length*/) const { return flags; }
  /// For a harness whose timer also counts a benchmark's set-up: what makes a few calls, however long the
  /// first one takes. Empty for any other.
  virtual Flags few_calls_flags() const { return {}; }

  /// For a suite whose rounds have these flags. A brief run only has to show each benchmark's work. Empty if
  /// the harness does not show which benchmark is under way.
  virtual std::optional<Marking> marking(const Program& /*program*/, const Flags& /*flags*/,
                                         bool /*is_brief*/) const {
    return std::nullopt;
  }
  /// Whether benchgate calls each row's callable itself, and tells a profiler when it begins to.
  virtual bool marks_own_calls() const { return false; }
  /// A launch that takes these flags, but measures nothing. Empty if every version takes them.
  virtual std::optional<Launch> dry_run(const Program& /*program*/, const Flags& /*flags*/) const {
    return std::nullopt;
  }

  /// The quickest launch that names every benchmark. Empty if there is none.
  virtual std::optional<Launch> listing(const Program& /*program*/) const { return std::nullopt; }
  /// A slower one that gets past a benchmark which brings the process down. Empty if there is none.
  virtual std::optional<Launch> listing_past_crashes(const Program& /*program*/) const {
    return std::nullopt;
  }
  /// The benchmarks that it named. Their values mean nothing. Throws InputError.
  virtual ResultSet read_listing(const Answer& answer, const ReadOptions& options) const {
    return read(answer, options);
  }

  virtual Launch whole(const Program& program, const Flags& /*flags*/) const {
    return {program.command.with({})};
  }

  /// Whether its rows exist only as its program comes to them. Listing them then takes a whole run.
  virtual bool finds_rows_by_running() const { return false; }

  virtual bool can_narrow(const Program& /*program*/) const { return false; }
  /// Launches that together run these benchmarks, and perhaps others. Empty if only a whole run can.
  virtual std::vector<Launch> narrowed(const Program& /*program*/, const Flags& /*flags*/,
                                       const Subset& /*subset*/) const {
    return {};
  }

  /// Throws InputError.
  virtual ResultSet read(const Answer& answer, const ReadOptions& options) const;
  /// Equal for two warm-ups whose benchmarks gave identical outputs. Empty if the driver sees none.
  virtual std::string outputs_digest(const Answer& /*warm_up*/) const { return {}; }
  /// Whether the harness ended before its last benchmark, even if it left results for the earlier ones.
  virtual bool was_cut_short(const Answer& /*answer*/) const { return false; }
  /// What to show the user when the process failed.
  virtual std::string log_of(const Answer& answer) const { return answer.completion.log; }
};

/// For a driver whose flags only describe what it does: the flag of a window, and the length in such a flag.
Flags described_window(Seconds length);
std::optional<Seconds> window_in(const Flags& flags);

/// Linux takes 128 KiB for the whole quoted command.
inline constexpr std::size_t longest_selection = 80'000;

/// How a side is known to use a harness.
enum class Recognised { by_command_or_help, by_command, by_tool_and_command };

/// The one list of the harnesses, each of whose files defines `NAME_driver()`. The first is tried when a
/// wrapper hides the help.
#define BENCHGATE_DRIVERS(DRIVER)              \
  DRIVER(google_benchmark, by_command_or_help) \
  DRIVER(nvbench, by_command_or_help)          \
  DRIVER(primbench, by_command_or_help)        \
  DRIVER(catch2, by_command_or_help)           \
  DRIVER(criterion, by_command_or_help)        \
  DRIVER(go_test, by_command_or_help)          \
  DRIVER(julia, by_command)                    \
  DRIVER(pytest, by_command_or_help)           \
  DRIVER(asv, by_command)                      \
  DRIVER(timers, by_tool_and_command)          \
  DRIVER(triton, by_tool_and_command)

#define BENCHGATE_DECLARE_DRIVER(name, recognised) const Driver& name##_driver();
BENCHGATE_DRIVERS(BENCHGATE_DECLARE_DRIVER)
#undef BENCHGATE_DECLARE_DRIVER

const Driver& plain_driver();
/// A plain command whose rows come from its trace.
const Driver& traced_program_driver();

}  // namespace benchgate
