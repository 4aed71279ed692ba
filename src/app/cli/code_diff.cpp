#include "app/cli/options.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/program_main.hpp"
#include "core/util/text.hpp"
#include "measure/machine_code/differ.hpp"

namespace benchgate::cli {
namespace {

class CodeDiffCommand {
 public:
  explicit CodeDiffCommand(CLI::App& command) : output_(command, false) {
    command
        .add_option("PREVIOUS", files_.previous,
                    "A program, a library, an object file, a cubin or a code object")
        ->required();
    command.add_option("CURRENT", files_.current, "The file to compare with it")->required();
    command.add_flag("--diff", with_diffs_, "Show the instructions that changed");
    command.add_flag("--all", all_kernels_, "List the identical kernels too");
    command.add_flag("--exit-code", fails_on_change_,
                     "Exit with 1 if a kernel was changed, added or removed");
    command.footer("Example:\n  benchgate code-diff old/bench new/bench --diff");
  }

  int operator()() const {
    for (const Side side : both_sides) {
      std::error_code error;
      if (fs::is_regular_file(files_[side], error)) continue;
      throw InputError(printable(files_[side]) + ": " + (error ? error.message() : "not a file"));
    }
    catch_interrupts();
    const auto run = [](const std::string& script) { return run_process(shell_command(script)); };
    machine_code::Differ differ({run, run}, machine_code::Scope::anywhere, machine_code::users_cache());
    const CodeDiff diff =
        differ.compare(differ.find({{.files = {files_.previous}}, {.files = {files_.current}}}));
    output_.emit([&](RenderOptions options) {
      options.all_rows = all_kernels_;
      return render_code_diff(diff, options, with_diffs_);
    });
    if (diff.status() == CodeStatus::not_compared) return exit_error;
    return fails_on_change_ && diff.status() == CodeStatus::changed ? 1 : 0;
  }

 private:
  OutputOptions output_;
  Sides<std::string> files_;
  bool with_diffs_ = false;
  bool all_kernels_ = false;
  bool fails_on_change_ = false;
};

}  // namespace

Action define_code_diff(CLI::App& command) {
  return action_of<CodeDiffCommand>(command);
}

}  // namespace benchgate::cli
