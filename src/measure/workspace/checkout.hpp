#pragma once

#include <set>
#include <string>

#include "measure/workspace/file_list.hpp"
#include "measure/workspace/stale_build.hpp"

// These leave files that a build made in place, and touch only those that differ, so that builds in the
// folder are incremental.

namespace benchgate {

/// In a partial clone, fetches what a checkout of the commit needs. Git would not do that for another
/// repository.
void fetch_missing_files(const Git& repository, const std::string& commit);

/// Makes `folder` a checkout of a commit, with its submodules and its Git LFS files. The folder must hold no
/// file that the commit has deleted.
void check_out(const Git& source, const std::string& commit, const fs::path& folder,
               const SubmoduleSources& submodules);

/// Points the folder's own repository at the commit, and gives it the tags and the history that `git
/// describe` needs. The files stay as they are.
void set_head(const Git& source, const std::string& commit, const fs::path& folder);

/// `commit` is the one that the files come from, unless they are the working tree's.
void lay_over(const Overlay& overlay, const std::string& commit, const fs::path& folder);

/// Copies the working tree, which is only read.
class WorkingTreeMirror {
 public:
  /// `manifest` remembers what was copied. Nothing below `excluded` is copied.
  WorkingTreeMirror(const Git& source, fs::path folder, fs::path manifest, const fs::path& excluded);

  SourceChanges changes() const;
  /// Copies those files that `changes` lists as written. The folder must hold none that were deleted.
  void update(const SourceChanges& changes) const;

 private:
  const Git& source_;
  fs::path folder_;
  fs::path manifest_;
  std::set<std::string> files_;
};

}  // namespace benchgate
