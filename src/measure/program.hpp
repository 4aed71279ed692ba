#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/project.hpp"
#include "session/session.hpp"

namespace benchgate {

/// The benchmarks to run, by name; nothing for all of them.
using Selection = std::optional<std::set<std::string>>;

/// One side's benchmark command. It learns what the program can do: one that rejects benchgate's flags is
/// run without them, and one that cannot be narrowed is run whole.
class Program {
 public:
  /// Of the suite, only `name`, `run`, `reading` and `run_timeout` matter.
  Program(const Session& session, Suite suite, Side side, fs::path folder);

  /// Runs fresh processes. The results may hold more than the selection. Throws CommandFailure.
  ResultSet run(const Selection& selection);

  /// The names that a whole run would report, if the program can list them without running them.
  Selection list();

  bool can_narrow() const { return can_narrow_; }

  /// The output of the latest process.
  const std::string& log() const { return log_; }

 private:
  enum class Protocol { google, nvbench, plain };
  using Flags = std::vector<std::string>;

  void use_protocol(Protocol protocol);
  Flags usual_flags() const;
  std::vector<Flags> narrowing_flags(const std::set<std::string>& names) const;
  Completion launch(Flags flags, const Selection& selection);
  ResultSet read(Completion completion);
  ResultSet run_whole();
  std::optional<ResultSet> try_other_protocols();
  std::optional<ResultSet> run_narrowed(const std::set<std::string>& names);
  bool uses(std::string_view placeholder) const { return suite_.run.find(placeholder) != std::string::npos; }
  fs::path out_file() const { return scratch_.path() / "out/results.json"; }
  bool has_out_file() const { return fs::exists(fs::symlink_status(out_file())); }

  const Session& session_;
  Suite suite_;
  Side side_;
  fs::path folder_;
  TemporaryFolder scratch_;
  Protocol protocol_ = Protocol::plain;
  Flags plain_flags_;
  bool can_narrow_ = false;
  bool has_worked_ = false;
  /// Every benchmark that the program has listed or reported, with what it takes to select it.
  std::map<std::string, Result> known_;
  // Of the latest process:
  std::string log_;
  bool ended_by_itself_ = false;
  bool exited_cleanly_ = false;
};

}  // namespace benchgate
