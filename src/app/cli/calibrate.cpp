#include <algorithm>

#include <fmt/core.h>

#include "app/cli/local_job.hpp"
#include "app/cli/progress_line.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/job_log.hpp"
#include "core/system/program_main.hpp"
#include "measure/job/built_programs.hpp"
#include "measure/job/job_runner.hpp"
#include "verdict/judge/calibration.hpp"

namespace benchgate::cli {
namespace {

class CalibrateCommand {
 public:
  explicit CalibrateCommand(CLI::App& command) : local_(command), output_(command, false) {
    auto* revision = command.add_option("REVISION", revision_,
                                        "What to compare with itself; by default, the working tree");
    command.add_option("--command", program_, "Calibrate a program that is already built")
        ->type_name("COMMAND")
        ->excludes(revision);
    add_threshold_option(command, local_.options().threshold);
    local_.options().max_rounds = 32;
    command.get_option("--max-rounds")->description("How many rounds to take; 32 by default");
    command.footer("Examples:\n  benchgate calibrate\n  benchgate calibrate --command build/bench");
  }

  int operator()() {
    catch_interrupts();
    const Report report = measure();
    throw_if_interrupted();
    if (report.verdict == ReportVerdict::error ||
        std::ranges::any_of(report.problems,
                            [](const Problem& problem) { return problem.step != Step::benchmark; })) {
      print_message(render_report(report, {}));
      return exit_error;
    }
    for (const std::string& note : report.notes) print_message(fmt::format("{}\n", note));
    const Calibration calibration = calibrate(report);
    output_.emit([&](const RenderOptions& options) { return render_calibration(calibration, options); });
    return 0;
  }

 private:
  Report measure() {
    if (program_.empty()) {
      const JobSpec job = local_.measuring(revision_);
      return run_self_comparison(job, fresh_log_folder(job), ProgressLine().sink());
    }
    RoundPlan plan{.retire = false};
    if (const auto threshold = local_.options().threshold) plan.policy.override_threshold(*threshold);
    return compare_programs({program_, program_}, local_.options(), plan, ProgressLine().sink());
  }

  LocalJob local_;
  OutputOptions output_;
  std::string revision_;
  std::string program_;
};

}  // namespace

Action define_calibrate(CLI::App& command) {
  return action_of<CalibrateCommand>(command);
}

}  // namespace benchgate::cli
