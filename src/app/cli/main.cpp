#include <array>
#include <map>

#include "app/cli/subcommands.hpp"
#include "core/system/program_main.hpp"

namespace benchgate::cli {
namespace {

struct Subcommand {
  const char* name;
  const char* summary;
  Action (*define)(CLI::App&);
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {"init", "Write a benchgate.toml for this repository's benchmarks", define_init},
    {"list", "Show each suite's harness, its benchmarks and the flags that it gets", define_list},
    {"run", "Build and measure two git revisions", define_run},
    {"ci", "Measure the change that a CI job is for, and publish the report", define_ci},
    {"publish", "Post or store reports that were made earlier, merged into one", define_publish},
    {"ab", "Measure two programs that are already built", define_ab},
    {"compare", "Judge result files that were measured elsewhere", define_compare},
    {"code-diff", "Compare the GPU code of two binaries", define_code_diff},
    {"trace", "List what one program does on the GPU, or how two differ", define_trace},
    {"bisect", "Find the commit that made benchmarks slower", define_bisect},
    {"convert", "Print a result file as benchgate's JSON", define_convert},
    {"doctor", "Check git, the sandbox, the GPU, benchgate.toml and the forge", define_doctor},
    {"record", "Store and judge results that were measured elsewhere", define_record},
    {"import", "Add a data.js to a database", define_import},
    {"export", "Print a database's history as a data.js, JSON or CSV", define_export},
    {"calibrate", "Find the smallest change that each benchmark can show here", define_calibrate},
    {"changes", "Find lasting steps and slow creeps in a history", define_changes},
});

int dispatch(int argc, char** argv) {
  CLI::App app("Finds out whether GPU code got slower, without crying wolf.", "benchgate");
  app.require_subcommand(1);
  std::map<const CLI::App*, Action> actions;
  for (const Subcommand& subcommand : subcommands) {
    CLI::App* command = app.add_subcommand(subcommand.name, subcommand.summary);
    actions[command] = subcommand.define(*command);
  }
  app.footer(
      "Examples:\n  benchgate init\n  benchgate run\n\n"
      "Exit codes: 0 passed, 1 regressed, 2 bad usage or input, 3 an error or an unconfirmed slowdown.");
  if (!parse_command_line(app, argc, argv)) return 0;
  return actions.at(app.get_subcommands().front())();
}

}  // namespace
}  // namespace benchgate::cli

int main(int argc, char** argv) {
  return benchgate::run_main("benchgate", [&] { return benchgate::cli::dispatch(argc, argv); });
}
