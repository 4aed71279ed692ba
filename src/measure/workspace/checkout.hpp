#pragma once

#include <string>

#include "measure/workspace/file_list.hpp"
#include "measure/workspace/user_checkouts.hpp"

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

/// Writes a file of a commit, or copies one of the working tree. It is dated now, so that a build notices
/// even a return to older contents.
void write_listed_file(const ListedFile& file, const std::string& commit, const fs::path& to);

/// If `name` is a symbolic link into the user's checkout, points it at the folder's own file.
void keep_link_inside(const UserCheckouts& checkouts, const fs::path& folder, const std::string& name);

/// A crafted tree can put a link where a folder is expected. Throws std::runtime_error if it has.
void require_inside(const fs::path& folder, const fs::path& inner);

}  // namespace benchgate
