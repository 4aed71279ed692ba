#include <fstream>

#include <fmt/core.h>

#include "app/cli/local_job.hpp"
#include "app/cli/progress_line.hpp"
#include "core/model/report_json.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/job_log.hpp"
#include "core/system/program_main.hpp"
#include "core/util/limits.hpp"
#include "measure/job/job_runner.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate::cli {
namespace {

/// Whatever goes wrong with a job ends up in its report, because that is all that its author will see.
int run_job_folder(const fs::path& folder) {
  const JobSpec job = job_from_json(read_file(folder / job_files::spec, limits::result_file_bytes));
  std::ofstream progress_file(folder / job_files::progress, std::ios::app);
  std::string last_line;
  const auto progress = [&](const std::string& line) {
    if (line != std::exchange(last_line, line)) progress_file << line << '\n' << std::flush;
  };
  Report report;
  try {
    report = run_job(job, folder / job_files::logs, progress);
  } catch (const std::runtime_error& error) {
    report = error_report(job.revision, job.testbed, {.message = error.what()});
  }
  // The server runs an interrupted job again, so it must find no report.
  throw_if_interrupted();
  write_file_atomically(folder / job_files::report, report_to_json(report));
  return exit_code(report);
}

class RunCommand {
 public:
  explicit RunCommand(CLI::App& command) : local_(command), output_(command, true) {
    auto* previous =
        command.add_option("PREVIOUS", previous_, "By default, the merge base with the default branch");
    auto* current =
        command.add_option("CURRENT", current_, "By default, the working tree, which is only read");
    local_.add_comparing_options(command);
    add_expect_faster_flag(command, expects_faster_);
    add_parsed(command, "--vary", variation_, parse_variation,
               "Compare one revision under two values of an environment variable")
        ->type_name("NAME=OLD,NEW")
        ->excludes(current);
    command.add_option("--job", job_folder_, "Run a job folder that the server wrote")
        ->type_name("FOLDER")
        ->excludes(previous);
    command.footer("Examples:\n  benchgate run\n  benchgate run v1.2 HEAD --filter 'array/reverse/*'");
  }

  int operator()() const {
    catch_interrupts();
    if (!job_folder_.empty()) return run_job_folder(fs::absolute(job_folder_));
    if (variation_.values.size() > 2)
      throw InputError(
          R"(--vary: run compares two values. Write \, for a comma within one, or search more with bisect --vary)");
    const JobSpec job = variation_.name.empty() ? local_.comparing(previous_, current_)
                                                : local_.varying(previous_, variation_);
    const fs::path logs = fresh_log_folder(job);
    Report report = run_job(job, logs, ProgressLine().sink());
    if (expects_faster_) report.expectation = expect_faster(report);
    const int code = output_.print(report);
    throw_if_interrupted();
    if (!report.problems.empty())
      print_message(fmt::format(
          "The whole logs are in {}\nCommands run again where they ran last time; --rebuild starts afresh.\n",
          logs.string()));
    return code;
  }

 private:
  LocalJob local_;
  OutputOptions output_;
  std::string previous_;
  std::string current_;
  std::string job_folder_;
  Variation variation_;
  bool expects_faster_ = false;
};

}  // namespace

Action define_run(CLI::App& command) {
  return action_of<RunCommand>(command);
}

}  // namespace benchgate::cli
