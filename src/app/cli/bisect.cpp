#include "measure/job/bisect.hpp"

#include <fmt/core.h>

#include "app/cli/local_job.hpp"
#include "app/cli/progress_line.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/job_log.hpp"
#include "core/system/program_main.hpp"

namespace benchgate::cli {
namespace {

class BisectCommand {
 public:
  explicit BisectCommand(CLI::App& command) : local_(command), output_(command, false) {
    command.add_option("GOOD", ends_.previous,
                       "A revision at which the benchmarks were fast; with --vary, the one to measure");
    auto* bad = command.add_option("BAD", ends_.current, "A later one at which they are slow");
    add_parsed(command, "--vary", variation_, parse_variation,
               "Search the values of an environment variable instead, the fast one first")
        ->type_name("NAME=V1,V2,...")
        ->excludes(bad);
    add_threshold_option(command, local_.options().threshold);
    command.get_option("--rebuild")->description("Forget the builds and the steps of earlier searches");
    command.footer(
        "Example:\n  benchgate bisect v1.2 main --filter 'array/reverse/*'\n\n"
        "Exit codes: 0 a commit or a range was found, 1 BAD is not slower, 3 the two could not be compared.");
  }

  int operator()() const {
    const bool varies = !variation_.name.empty();
    if (!varies && (ends_.previous.empty() || ends_.current.empty()))
      throw InputError("GOOD and BAD must be revisions, unless --vary is given");
    catch_interrupts();
    const JobSpec job =
        varies ? local_.varying(ends_.previous, variation_) : local_.comparing(ends_.previous, ends_.current);
    const fs::path logs = fresh_log_folder(job);
    const Bisection result = search(job, logs);
    output_.emit([&](const RenderOptions& options) { return render_bisection(result, options); });
    if (result.outcome() == BisectOutcome::error ||
        std::ranges::count(result.probes, Speed::skipped, &Probe::speed) > 0)
      print_message(fmt::format("The whole logs are in {}\n", logs.string()));
    if (result.outcome() == BisectOutcome::error) return exit_error;
    return result.outcome() == BisectOutcome::not_slower ? 1 : 0;
  }

 private:
  Bisection search(const JobSpec& job, const fs::path& logs) const {
    try {
      return bisect(job, variation_, logs, ProgressLine().sink());
    } catch (const Interrupted&) {
      print_message("The same command will go on from here.\n");
      throw;
    }
  }

  LocalJob local_;
  OutputOptions output_;
  Sides<std::string> ends_;
  Variation variation_;
};

}  // namespace

Action define_bisect(CLI::App& command) {
  return action_of<BisectCommand>(command);
}

}  // namespace benchgate::cli
