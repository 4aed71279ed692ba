#include <fmt/format.h>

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
#include "measure/plan/project_files.hpp"
#include "measure/workspace/working_tree_mirror.hpp"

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

/// A path that leaves the repository would not hold in a copy of it. Another must start at the project's
/// folder.
std::string cmake_option(const std::string& definition, const Git& repository, const std::string& folder) {
  const std::size_t value = definition.find("=../");
  if (value == std::string::npos) return "-D" + definition;
  const fs::path path = fs::absolute(definition.substr(value + 1)).lexically_normal();
  return "-D" + definition.substr(0, value + 1) +
         (is_within(path, repository.folder()) ? path.lexically_relative(repository.folder() / folder) : path)
             .string();
}

/// Empty if there are none.
std::string empty_submodules_remark(const Git& repository) {
  const std::vector<std::string> paths = empty_submodules(repository);
  if (paths.empty()) return {};
  return fmt::format(
      "The {} {} empty. If the benchmarks need {}, run: git submodule update --init --recursive",
      (paths.size() == 1 ? "submodule " : "submodules ") +
          abbreviate(printable(fmt::to_string(fmt::join(paths, ", "))), 500),
      paths.size() == 1 ? "is" : "are", paths.size() == 1 ? "it" : "them");
}

class InitCommand {
 public:
  explicit InitCommand(CLI::App& command) {
    command
        .add_option("FOLDER", folder_,
                    "The folder to look in and write to; by default, the nearest project's")
        ->check(CLI::ExistingDirectory.description(""));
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
    const Git repository = Git::containing(folder_.empty() ? "." : folder_);
    const std::string folder = project_folder(repository);
    const fs::path file = repository.folder() / project_file_in(folder);
    if (!print_only_ && fs::exists(fs::symlink_status(file))) {
      throw InputError(fmt::format(
          "{} exists already; --print shows what would be written{}", printable(fs::proximate(file).string()),
          fs::exists(project_file) ? "" : ", and `benchgate init .` gives this folder a file of its own"));
    }
    std::vector<std::string> remarks;
    const std::vector<Proposal> proposals = discover(repository, folder, remarks);
    if (print_only_) {
      print_result(proposed_config(proposals, remarks));
      return 0;
    }
    write_file_atomically(file, proposed_config(proposals, remarks));
    for (const Proposal& proposal : proposals) print_result(printable(proposal.found) + '\n');
    const bool is_found_here = is_within(fs::current_path(), file.parent_path());
    print_result(fmt::format(
        "Wrote {}. Look it over, and then try: {}\n", printable(fs::proximate(file).string()),
        printable(command_in(is_found_here ? "" : fs::proximate(file.parent_path()), "benchgate run"))));
    return 0;
  }

 private:
  std::string project_folder(const Git& repository) const {
    if (!folder_.empty()) {
      const fs::path folder = fs::canonical(folder_).lexically_relative(repository.folder());
      return folder == "." ? "" : folder.string();
    }
    return nearest_folder(current_folder_in(repository),
                          [&](const std::string& one) { return is_project_root(repository.folder() / one); })
        .value_or("");
  }

  std::vector<Proposal> discover(const Git& repository, const std::string& folder,
                                 std::vector<std::string>& remarks) const {
    ProgressLine progress;
    // A copy, as in a run, since configuring may write to the source tree.
    const TemporaryFolder scratch;
    Survey whole{fs::canonical(scratch.path()) / "source", repository.working_files(), {}, progress.sink()};
    whole.remark = [&](const std::string& remark) { remarks.push_back(remark); };
    const WorkingTreeMirror mirror(repository, whole.root, scratch.path() / "manifest", scratch.path());
    mirror.update(mirror.changes());
    Survey survey = whole.within(folder);
    for (const std::string& definition : definitions_)
      survey.cmake_options.push_back(cmake_option(definition, repository, folder));
    if (const std::string remark = empty_submodules_remark(repository); !remark.empty())
      survey.remark(remark);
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

  std::string folder_;
  std::vector<std::string> definitions_;
  std::string traced_;
  bool print_only_ = false;
};

}  // namespace

Action define_init(CLI::App& command) {
  return action_of<InitCommand>(command);
}

}  // namespace benchgate::cli
