#pragma once

#include "measure/workspace/file_list.hpp"

namespace benchgate {

/// Lays files over a checkout for a while. What they replace waits in a folder beside it.
class TemporaryOverlay {
 public:
  /// The files come from `commit`. Throws std::runtime_error if one lies behind a symbolic link.
  TemporaryOverlay(const Overlay& files, const std::string& commit, fs::path checkout);

  /// Throws in the same way.
  void undo() const;

 private:
  fs::path checkout_;
  fs::path aside_;
  Overlay deletions_;
};

}  // namespace benchgate
