#pragma once

#include "adapters/drivers/driver.hpp"

namespace benchgate {

/// What the drivers for Python's harnesses share. Each loads a module of python/ into the user's command,
/// which makes the process a parent. benchgate_rounds.py is its side of the exchange.
class PythonDriver : public Driver {
 public:
  std::optional<Seconds> short_length(const Flags& /*flags*/) const final { return Seconds(0.03); }
  Flags window_flags(const Flags& /*flags*/, Seconds length) const final { return described_window(length); }
  std::optional<Marking> marking(const Program& /*program*/, const Flags& /*flags*/,
                                 bool /*is_brief*/) const final {
    return Marking{.flags = {"short"}};
  }
  std::optional<Launch> listing(const Program& program) const final;
  Launch whole(const Program& program, const Flags& flags) const final;
  bool can_narrow(const Program& /*program*/) const final { return true; }
  std::vector<Launch> narrowed(const Program& program, const Flags& flags, const Subset& subset) const final;
  ResultSet read(const Answer& answer, const ReadOptions& options) const final;
  std::string outputs_digest(const Answer& warm_up) const final;

 protected:
  /// The user's command, with the module loaded. The modules are in the program's `input_folder`.
  virtual std::string parent_script(const Program& program) const = 0;

  /// Makes a measured row what the harness's users expect. `label` is its plot's, if it has one. Throws
  /// InputError.
  virtual void finish_row(Result& /*result*/, const std::string& /*label*/,
                          const ReadOptions& /*options*/) const {}

  /// The words of the command's last part, from the first whose file name `is_program` accepts. A parent
  /// never ends by itself, so no other part may follow it.
  static std::span<const ShellCommand::Word> last_invocation(const ShellCommand& command,
                                                             bool (*is_program)(std::string_view));

  /// The script, or the `-m` before a module. Null if Python is not given either.
  static const ShellCommand::Word* script_word(const ShellCommand& command);
  /// The command, in which one of benchgate's modules runs that script.
  static std::string with_runner(const Program& program, const char* module);

  static bool runs_pytest(const ShellCommand& command);
  /// The command, with one of benchgate's modules as a plugin of pytest.
  static std::string with_plugin(const Program& program, const char* module);

  /// "python", "python3.12" and the like.
  static bool is_python(std::string_view name);

 private:
  Launch launch(const Program& program, Request request) const;
};

}  // namespace benchgate
