#pragma once

#include <map>
#include <set>

#include "adapters/discover/python_layout.hpp"

namespace benchgate {

/// The Python projects of a repository, of which a monorepo has several. Each is known by its folder,
/// relative to the top. The top always counts as one.
class PythonProjects {
 public:
  /// `survey` may be of a subfolder, whose project may import those beside it.
  explicit PythonProjects(const Survey& survey);

  /// The nearest project above a file of the survey, relative to the survey's root.
  fs::path folder_of(const fs::path& file) const;

  /// For commands that start in such a folder. It covers the projects that this one imports, and the top.
  /// The build starts at the survey's root.
  PythonLayout layout_of(const fs::path& folder) const;

 private:
  struct Member {
    PythonLayout layout;
    /// The top-level packages and modules that it has, and those that its files import.
    std::set<std::string> provided;
    std::set<std::string> imported;
  };

  fs::path owner_of(const fs::path& path) const;
  std::vector<fs::path> needed_by(const fs::path& project) const;

  fs::path surveyed_;
  std::map<fs::path, Member> members_;
};

}  // namespace benchgate
