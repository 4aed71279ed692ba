#pragma once

#include <functional>
#include <string>

#include "system/git.hpp"

// Both leave files that a build made in place, and touch only those that differ, so that builds in the
// folder are incremental.

namespace benchgate {

/// Makes `folder` a checkout of a commit. A submodule comes from the repository that `submodules` names for
/// its commit, or else from `source`, if that has it checked out.
void check_out(const Git& source, const std::string& commit, const fs::path& folder,
               const std::map<std::string, std::string>& submodules);

/// Makes `folder` a copy of the working tree, which is only read. `manifest` remembers what was copied.
/// `before_change` is called before each change to the copy. Nothing below `excluded` is copied.
void mirror_working_tree(const Git& source, const fs::path& folder, const fs::path& manifest,
                         const fs::path& excluded, const std::function<void()>& before_change);

}  // namespace benchgate
