#pragma once

#include <map>
#include <set>

#include "adapters/discover/discover.hpp"

namespace benchgate {

/// What a Makefile's text shows. Make itself is never asked: even `make -n` runs the file's `$(shell ...)`.
/// Both branches of a condition count. Paths are relative to the Makefile's folder.
class Makefile {
 public:
  Makefile(const Survey& survey, const fs::path& file);

  const fs::path& folder() const { return folder_; }
  /// Itself and those that it includes, relative to the repository's root.
  const std::set<std::string>& files() const { return files_; }

  /// The files that its rules name as targets, and those that its pattern rules make of the project's files.
  std::vector<std::string> file_targets() const;

  /// Whether a target is made of sources or object files. One that needs a program runs or collects it.
  bool builds_directly(const std::string& target) const;

  /// The project's files that a target is made of, relative to the repository's root.
  struct Inputs {
    std::set<std::string> files;
    /// False if the text does not show what some prerequisite is.
    bool is_complete = true;
  };
  Inputs inputs_of(const std::string& target) const;

  /// The start of a command, to which targets are added.
  std::string make_command() const;

 private:
  void read(const fs::path& file);
  void read_rule(const std::string& line);
  std::string expand(std::string text) const;
  std::string from_root(const std::string& path) const;
  std::vector<std::string> prerequisites_of(const std::string& target) const;

  const Survey& survey_;
  fs::path folder_;
  std::set<std::string> files_;
  std::map<std::string, std::string> variables_;
  /// Each target's prerequisites. A pattern rule's target has a `%`.
  std::map<std::string, std::vector<std::string>> rules_;
};

/// The project's own, the shallowest first.
std::vector<Makefile> makefiles_in(const Survey& survey);

}  // namespace benchgate
