// For a script, a module or pytest files that call a timer function.

#include "adapters/drivers/python_driver.hpp"

namespace benchgate {
namespace {

class TimersDriver : public PythonDriver {
 public:
  std::optional<Tool> tool() const override { return Tool::timers; }

  bool is_named_in(const ShellCommand& command) const override {
    return runs_pytest(command) || script_word(command) != nullptr;
  }

  /// This is no flag of the script's. It says how long a call of a timer takes, however long it asks for.
  std::vector<Flags> short_flags(const UserSettings& /*user*/) const override {
    return {{"10 to 30 ms a call"}};
  }

  bool finds_rows_by_running() const override { return true; }

  bool marks_own_calls() const override { return true; }

 private:
  std::string parent_script(const Program& program) const override {
    return runs_pytest(program.command) ? with_plugin(program, "benchgate_timers_pytest")
                                        : with_runner(program, "benchgate_timers.py");
  }
};

}  // namespace

const Driver& timers_driver() {
  static const TimersDriver driver;
  return driver;
}

}  // namespace benchgate
