#pragma once

#include <map>

#include "machine_code/binaries.hpp"
#include "machine_code/comparison.hpp"

namespace benchgate::machine_code {

/// Compares the GPU code of two builds, for one report.
class Differ {
 public:
  Differ(Sides<RunScript> run, Scope scope) : run_(std::move(run)), scope_(scope) {}

  Binaries find(const Sides<BinarySearch>& searches) const { return find_binaries(run_, searches, scope_); }

  /// If a file cannot be read, no kernel is called added or removed, since it may be in that file.
  CodeDiff compare(const Binaries& binaries);

 private:
  Side reader_of(Side side, const std::string& file, const Binaries& binaries) const;
  void read_side(Side side, const Binaries& binaries);

  Sides<RunScript> run_;
  Scope scope_;
  Room room_;
  /// The files of the latest comparison, since the next one often shares a library with it.
  Sides<std::map<std::string, Disassembly>> known_;
};

}  // namespace benchgate::machine_code
