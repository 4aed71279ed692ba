#include <fmt/core.h>

#include "app/cli/options.hpp"
#include "app/cli/progress_line.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/job_log.hpp"
#include "core/system/program_main.hpp"
#include "core/util/text.hpp"
#include "measure/runner/tracer.hpp"
#include "reporting/render/trace_report.hpp"

namespace benchgate::cli {
namespace {

class TraceCommand {
 public:
  explicit TraceCommand(CLI::App& command) : output_(command, false) {
    command.add_option("COMMAND", first_, "A command for sh, in quotes")->required();
    command.add_option("CURRENT", second_, "A second command, to compare with the first");
    command.add_option("--gpu", job_.gpu, "Which GPU to use, counted as nvidia-smi does")
        ->check(CLI::NonNegativeNumber);
    command.footer(
        "Examples:\n  benchgate trace 'python train.py --steps 10'\n  benchgate trace old/example "
        "new/example");
  }

  int operator()() const {
    if (trim(first_).empty() || trim(second_.value_or(first_)).empty())
      throw InputError("a command is empty");
    catch_interrupts();
    try {
      const TraceReport report =
          trace_commands({second_ ? first_ : "", second_.value_or(first_)}, job_, ProgressLine().sink());
      output_.emit([&](const RenderOptions& options) { return render_trace(report, options); });
      return 0;
    } catch (const CommandFailure& failure) {
      print_message(fmt::format("{}{}benchgate: {}\n", failure.log(), failure.log().empty() ? "" : "\n",
                                failure.what()));
      return exit_error;
    }
  }

 private:
  OutputOptions output_;
  std::string first_;
  std::optional<std::string> second_;
  JobSpec job_;
};

}  // namespace

Action define_trace(CLI::App& command) {
  return action_of<TraceCommand>(command);
}

}  // namespace benchgate::cli
