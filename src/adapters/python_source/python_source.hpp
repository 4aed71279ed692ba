#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/tool.hpp"
#include "core/system/files.hpp"

// Reads a project's Python sources with Python's own parser, and never runs them.
// Each function throws InputError, with the cause, if this machine's python3 cannot do that.

namespace benchgate {

/// A file that calls a timer when it is run.
struct TimerScript {
  std::string file;
  /// `timers`, or `triton` if it runs a perf_report.
  Tool tool = Tool::timers;
  bool needs_pytest = false;
  /// It is one of several processes, which something like torchrun must start.
  bool needs_launcher = false;
  /// Its dotted name, if it must be started with -m.
  std::string module;
  /// What it needs on PYTHONPATH, besides the folders that were given.
  std::vector<std::string> folders;
  /// The project's own timer functions that it calls.
  std::vector<std::string> timers;
  /// Such as "--op OP".
  std::vector<std::string> required_arguments;
  bool installs_packages = false;
  /// An option whose empty value keeps it from installing them.
  std::string install_option;
  /// The distributions whose installed metadata it cannot do without.
  std::vector<std::string> distributions;
};

struct TimerScripts {
  std::vector<TimerScript> scripts;
  /// Files that mention a timer, but have errors or a newer syntax than this Python's.
  std::vector<std::string> unreadable;
};

/// `files`, and the `folders` that will be on PYTHONPATH, are relative to `root`.
TimerScripts find_timer_scripts(const fs::path& root, const std::vector<std::string>& files,
                                const std::vector<std::string>& folders);

struct SourceFile {
  /// Git's. Empty for a file on disk.
  std::string mode;
  std::string id;
  /// The repository that has the object, or the file on disk.
  fs::path place;
};

struct SuiteCommands {
  std::string name;
  std::string run;
  /// What comes before `run`.
  std::vector<std::string> setup;
};

struct SideSources {
  std::map<std::string, SourceFile> files;
  std::vector<SuiteCommands> suites;
};

struct ImportSelection {
  /// The suites that the change cannot affect, on any side.
  std::vector<std::string> unaffected;
  /// A changed file that no suite imports, and that may therefore affect them all.
  std::string unreached_file;
  /// For each suite that is affected only because its imports cannot be followed, the reason.
  std::map<std::string, std::string> doubts;
};

/// The commands start in `folder`.
ImportSelection select_by_imports(const std::vector<SideSources>& sides,
                                  const std::vector<std::string>& changed, const std::string& folder);

}  // namespace benchgate
