#include <algorithm>

#include "adapters/drivers/python_driver.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

class AsvDriver : public PythonDriver {
 public:
  std::optional<Tool> tool() const override { return Tool::asv; }

  bool is_named_in(const ShellCommand& command) const override {
    const auto words = asv_words(command);
    return std::ranges::find(words, "run", &ShellCommand::Word::text) != words.end();
  }

  /// These say what the attributes become, where a benchmark does not set them.
  std::vector<Flags> short_flags(const UserSettings& /*user*/) const override {
    return {{"sample_time=0.004", "repeat=6", "warmup_time=0.01"}};
  }

 private:
  static std::span<const ShellCommand::Word> asv_words(const ShellCommand& command) {
    return last_invocation(command, [](std::string_view name) { return name == "asv"; });
  }

  /// benchgate's module takes asv's place, in the same Python.
  std::string parent_script(const Program& program) const override {
    const ShellCommand& command = program.command;
    const ShellCommand::Word& asv = asv_words(command).front();
    const std::string module = shell_words({program.input_folder / "benchgate_asv.py"});
    const auto python = last_invocation(command, is_python);
    const auto option = std::ranges::find(python, "-m", &ShellCommand::Word::text);
    if (option != python.end() && option->begin < asv.begin)
      return command.with({}, {{option->begin, asv.end, module}});
    // An environment's programs lie beside its Python, or else both are on PATH.
    const std::string written = command.source_of(asv);
    const std::size_t name = written.rfind("asv");
    const std::string interpreter = name == std::string::npos
                                        ? "python3"
                                        : written.substr(0, name) + "python3" + written.substr(name + 3);
    return command.with({}, {{asv.begin, asv.end, interpreter + ' ' + module}});
  }
};

}  // namespace

const Driver& asv_driver() {
  static const AsvDriver driver;
  return driver;
}

}  // namespace benchgate
