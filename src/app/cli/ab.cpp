#include "app/cli/options.hpp"
#include "app/cli/progress_line.hpp"
#include "core/system/interrupt.hpp"
#include "core/util/text.hpp"
#include "measure/job/built_programs.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate::cli {
namespace {

Sampling parse_sampling(const std::string& word) {
  if (const auto sampling = enum_named<Sampling>(word)) return *sampling;
  throw InputError(unknown_choice("sampling", word, names_of(Sampling{})));
}

class AbCommand {
 public:
  explicit AbCommand(CLI::App& command) : policy_(command), output_(command, true) {
    command
        .add_option("PREVIOUS", commands_.previous,
                    "A command for sh; benchgate's flags are appended, or replace {args}")
        ->required();
    command.add_option("CURRENT", commands_.current, "The command to compare with it")->required();
    add_reading_options(command, suite_.reading);
    command
        .add_option("--timer", suite_.timers,
                    "With --tool timers, a timer function of your own; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME");
    add_measuring_options(command, job_);
    add_parsed(command, "--run-timeout", suite_.run_timeout, parse_duration,
               "When one process counts as hung; 30m by default")
        ->type_name("TIME");
    add_parsed(command, "--sampling", suite_.sampling, parse_sampling,
               "short (the default) shortens each benchmark; own leaves the harness's settings alone")
        ->type_name("KIND");
    command.add_flag("--keep-disturbed", suite_.keep_disturbed,
                     "Use every round, even on a busy or throttled GPU");
    command.add_flag("!--no-explain", suite_.explain, "Do not trace the benchmarks that changed");
    add_expect_faster_flag(command, expects_faster_);
    command.footer("Example:\n  benchgate ab old/bench 'new/bench --size 1024'");
  }

  int operator()() const {
    catch_interrupts();
    Report report = compare_programs(commands_, job_, {suite_, policy_.load()}, ProgressLine().sink());
    if (expects_faster_) report.expectation = expect_faster(report);
    const int code = output_.print(report);
    throw_if_interrupted();
    return code;
  }

 private:
  PolicyOptions policy_;
  OutputOptions output_;
  Sides<std::string> commands_;
  Suite suite_;
  JobSpec job_;
  bool expects_faster_ = false;
};

}  // namespace

Action define_ab(CLI::App& command) {
  return action_of<AbCommand>(command);
}

}  // namespace benchgate::cli
