#pragma once

#include <map>

#include "measure/machine_code/binaries.hpp"
#include "measure/machine_code/comparison.hpp"
#include "measure/machine_code/disassembly.hpp"
#include "measure/machine_code/piece_cache.hpp"

namespace benchgate::machine_code {

/// Compares the GPU code of two builds, for one report.
class Differ {
 public:
  Differ(Sides<RunScript> run, Scope scope, CacheSettings cache)
      : run_(std::move(run)), scope_(scope), cache_(std::move(cache)) {}

  Binaries find(const Sides<BinarySearch>& searches) const { return find_binaries(run_, searches, scope_); }

  /// If a file cannot be read, no kernel is called added or removed, since it may be in that file.
  CodeDiff compare(const Binaries& binaries);

 private:
  using Files = std::map<std::string, Pieces>;

  Files list_files(Side side, const std::set<std::string>& files) const;
  /// Afterwards, `known_` has every piece of these files. A piece that both sides have is read once.
  void read_pieces(const Sides<Files>& files);

  Sides<RunScript> run_;
  Scope scope_;
  PieceCache cache_;
  Room room_;
  /// The pieces of the latest comparison, by key, since the next one often shares a library with it.
  std::map<std::string, Disassembly> known_;
};

}  // namespace benchgate::machine_code
