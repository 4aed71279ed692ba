#include <algorithm>

#include "app/cli/local_job.hpp"
#include "app/cli/progress_line.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/program_main.hpp"
#include "measure/job/job_runner.hpp"

namespace benchgate::cli {
namespace {

class ListCommand {
 public:
  explicit ListCommand(CLI::App& command) : local_(command), output_(command, false) {
    command.add_option("REVISION", revision_, "What to build and ask; by default, the working tree");
    for (const char* unused : {"--budget", "--max-rounds", "--testbed"})
      command.remove_option(command.get_option(unused));
    command.footer("Examples:\n  benchgate list\n  benchgate list main --suite kernels");
  }

  int operator()() const {
    catch_interrupts();
    const JobSpec job = local_.measuring(revision_);
    const auto suites = list_suites(job, fresh_log_folder(job), ProgressLine().sink());
    output_.emit([&](const RenderOptions& options) { return render_listing(suites, options); });
    return std::ranges::any_of(suites, [](const SuiteListing& suite) { return suite.problem.has_value(); })
               ? exit_error
               : 0;
  }

 private:
  LocalJob local_;
  OutputOptions output_;
  std::string revision_;
};

}  // namespace

Action define_list(CLI::App& command) {
  return action_of<ListCommand>(command);
}

}  // namespace benchgate::cli
