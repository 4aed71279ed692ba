#pragma once

#include <string>

#include "measure/workspace/file_list.hpp"
#include "measure/workspace/stale_build.hpp"
#include "measure/workspace/user_checkouts.hpp"

namespace benchgate {

/// Copies the working tree, which is only read. It leaves files that a build made in place, and touches only
/// those that differ. The copy is whole even if the checkout is sparse.
class WorkingTreeMirror {
 public:
  /// `manifest` remembers what was copied. Nothing below `excluded` is copied.
  WorkingTreeMirror(const Git& source, fs::path folder, fs::path manifest, const fs::path& excluded);

  SourceChanges changes() const;
  /// Copies those files that `changes` lists as written. The folder must hold none that were deleted.
  void update(const SourceChanges& changes) const;

 private:
  bool has_copy(const std::string& name, const ListedFile& file, const FileList& copied) const;
  void write_left_out(const Git& repository, const std::vector<std::string>& names) const;

  const Git& source_;
  fs::path folder_;
  fs::path manifest_;
  UserCheckouts checkouts_;
  FileList files_;
};

}  // namespace benchgate
