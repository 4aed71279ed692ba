#include <fmt/core.h>

#include "adapters/discover/cpp_sources.hpp"
#include "adapters/discover/discover.hpp"
#include "app/cli/progress_line.hpp"
#include "app/cli/subcommands.hpp"
#include "core/system/git.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/job_log.hpp"
#include "core/system/program_main.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "measure/workspace/checkout.hpp"

namespace benchgate::cli {
namespace {

constexpr const char* nothing_found =
    R"(found no CMake project with {} benchmarks, and no Julia,
Cargo, Go, pytest-benchmark, Triton or asv benchmarks, and no runnable Python script that calls a timer.
If a CMake option turns them on, add -D NAME=ON. Or write a benchgate.toml like this one:

[[suite]]
name = "kernels"
build = "make benchmarks"
run = "./benchmarks")";

std::string lack_of_benchmarks(const Survey& survey) {
  const auto command = example_gpu_command(survey);
  if (!command) return fmt::format(nothing_found, cpp_harness_titles());
  return fmt::format(
      "found GPU code, but no benchmarks. benchgate can time each kernel of any program that runs that code, "
      "such as\n"
      "an example, a test or a training step. Name one:\n\n    benchgate init --trace {}\n\n"
      "If a CMake option turns benchmarks on, add -D NAME=ON instead.",
      printable(shell_quote(*command)));
}

/// A path that leaves the repository would not hold in a copy of it.
std::string cmake_option(const std::string& definition) {
  const std::size_t value = definition.find("=../");
  if (value == std::string::npos) return "-D" + definition;
  return "-D" + definition.substr(0, value + 1) +
         fs::absolute(definition.substr(value + 1)).lexically_normal().string();
}

class InitCommand {
 public:
  explicit InitCommand(CLI::App& command) {
    command.add_option("-D", definitions_, "A CMake setting that the project needs; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
    command
        .add_option("--trace", traced_,
                    "For a project with no benchmarks: time each kernel that this command runs")
        ->type_name("COMMAND");
    command.add_flag("--print", print_only_, "Print the file, and write nothing");
    command.footer(
        "It recognises CMake with " + cpp_harness_titles() +
        "; Julia, Cargo and Go;\n"
        "and Python with pytest-benchmark, Triton's perf_report, asv, or scripts that call a timer.\n"
        "It also recognises CUDA programs that Make builds and that print their own times.\n\n"
        "Examples:\n  benchgate init\n  benchgate init -D CMAKE_CUDA_ARCHITECTURES=native");
  }

  int operator()() const {
    catch_interrupts();
    const Git repository = Git::containing(".");
    const fs::path file = repository.folder() / project_file;
    if (!print_only_ && fs::exists(fs::symlink_status(file)))
      throw InputError(fmt::format("{} exists already; --print shows what would be written", project_file));
    std::vector<std::string> remarks;
    const std::vector<Proposal> proposals = discover(repository, remarks);
    if (print_only_) {
      print_result(proposed_config(proposals, remarks));
      return 0;
    }
    write_file_atomically(file, proposed_config(proposals, remarks));
    for (const Proposal& proposal : proposals) print_result(printable(proposal.found) + '\n');
    print_result(fmt::format("Wrote {}. Look it over, and then try: benchgate run\n",
                             printable(fs::proximate(file).string())));
    return 0;
  }

 private:
  std::vector<Proposal> discover(const Git& repository, std::vector<std::string>& remarks) const {
    ProgressLine progress;
    // A copy, as in a run, since configuring may write to the source tree.
    const TemporaryFolder scratch;
    Survey survey{fs::canonical(scratch.path()) / "source", repository.working_files(), {}, progress.sink()};
    survey.remark = [&](const std::string& remark) { remarks.push_back(remark); };
    const WorkingTreeMirror mirror(repository, survey.root, scratch.path() / "manifest", scratch.path());
    mirror.update(mirror.changes());
    for (const std::string& definition : definitions_)
      survey.cmake_options.push_back(cmake_option(definition));
    if (!trim(traced_).empty()) return {traced_program(survey, std::string(trim(traced_)))};
    std::vector<Proposal> proposals;
    std::vector<std::string> failures;
    for (const auto discover_kind : {discover_cmake, discover_make_programs, discover_julia, discover_cargo,
                                     discover_go, discover_python}) {
      try {
        for (Proposal& proposal : discover_kind(survey)) proposals.push_back(std::move(proposal));
      } catch (const InputError& error) {
        failures.emplace_back(error.what());
      }
    }
    for (const std::string& remark : remarks)
      print_message(fmt::format("\nbenchgate: {}\n", printable(remark)));
    if (proposals.empty()) throw InputError(failures.empty() ? lack_of_benchmarks(survey) : failures.front());
    for (const std::string& failure : failures)
      print_message(fmt::format("\nbenchgate: warning: {}\n", failure));
    return proposals;
  }

  std::vector<std::string> definitions_;
  std::string traced_;
  bool print_only_ = false;
};

}  // namespace

Action define_init(CLI::App& command) {
  return action_of<InitCommand>(command);
}

}  // namespace benchgate::cli
