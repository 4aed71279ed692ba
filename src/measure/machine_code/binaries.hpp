#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/model/sides.hpp"
#include "measure/machine_code/tools.hpp"

namespace benchgate::machine_code {

/// Where to look for one side's GPU code.
struct BinarySearch {
  /// A command for sh. The programs that it names count.
  std::string command;
  /// Path patterns. Whatever they match counts.
  std::vector<std::string> patterns;
  /// Files that count as they are.
  std::vector<std::string> files;
};

enum class Scope {
  /// Each side's folder is a checkout, and nothing outside it was made by the build.
  checkout,
  /// Any library counts, unless it is the system's or both sides load the same file.
  anywhere,
};

struct Binaries {
  /// Relative to the side's folder, where they lie in it.
  Sides<std::set<std::string>> files;
  std::vector<std::string> unmatched_patterns;

  bool operator==(const Binaries&) const = default;
};

/// The files that the searches find, and the shared libraries that those load.
Binaries find_binaries(const Sides<RunScript>& run, const Sides<BinarySearch>& searches, Scope scope);

}  // namespace benchgate::machine_code
