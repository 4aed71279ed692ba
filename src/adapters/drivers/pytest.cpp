#include <algorithm>

#include <fmt/core.h>

#include "adapters/drivers/python_driver.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

class PytestDriver : public PythonDriver {
 public:
  std::optional<Tool> tool() const override { return Tool::pytest; }

  bool is_named_in(const ShellCommand& command) const override {
    return !last_invocation(command, [](std::string_view name) {
              return name == "pytest" || name == "py.test";
            }).empty();
  }

  bool wrote_help(std::string_view text) const override {
    return text.find("--benchmark-max-time") != std::string_view::npos;
  }

  /// This is no flag of pytest's. It says what the plugin sets, where the project has not.
  std::vector<Flags> short_flags(const UserSettings& user) const override {
    if (user.sets("--benchmark-max-time")) return {};
    return {{"max_time=0.03"}};
  }

 private:
  /// Variables reach pytest through any wrapper.
  std::string parent_script(const Program& program) const override {
    const std::string folder = shell_quote(program.input_folder.string());
    return fmt::format(
        "export PYTHONPATH={}${{PYTHONPATH:+:$PYTHONPATH}} "
        "PYTEST_PLUGINS=benchgate_pytest${{PYTEST_PLUGINS:+,$PYTEST_PLUGINS}}; {}",
        folder, program.command.with({}, path_edits(program.command, folder)));
  }

  /// A PYTHONPATH of the user's own would hide the plugin.
  static std::vector<ShellCommand::Edit> path_edits(const ShellCommand& command, const std::string& folder) {
    constexpr std::string_view assignment = "PYTHONPATH=";
    std::vector<ShellCommand::Edit> edits;
    for (const ShellCommand::Words& words : command.programs()) {
      for (const ShellCommand::Word& word : words) {
        if (word.text.starts_with(assignment)) edits.push_back({word.end, word.end, ':' + folder});
      }
    }
    return edits;
  }

  void finish_row(Result& result, const std::string& /*label*/, const ReadOptions& options) const override {
    // A history has the rate that pytest-benchmark's JSON gives, which comes from the mean.
    if (!options.keeps_recorded_units && std::ranges::count(options.metrics, "value") == 0) return;
    result.value = 1e9 / result.counters["mean_time"];
    result.metric = Metric("iter/sec");
  }
};

}  // namespace

const Driver& pytest_driver() {
  static const PytestDriver driver;
  return driver;
}

}  // namespace benchgate
