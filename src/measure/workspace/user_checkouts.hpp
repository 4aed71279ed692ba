#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/system/git.hpp"

namespace benchgate {

/// The user's checkout and the repository's other worktrees, whose files no side may use.
class UserCheckouts {
 public:
  /// What lies below `cache` is not the user's.
  UserCheckouts(const Git& checkout, fs::path cache);

  /// The checkout's folder first.
  const std::vector<std::string>& folders() const { return folders_; }

  /// For an absolute path, the one within its worktree. Nothing for one outside them, or in a toolchain that
  /// lives there.
  std::optional<fs::path> inside(const std::string& path) const;

  /// The target that a side's copy of a symbolic link needs, so that it leads to that side's own file. `link`
  /// is relative to the checkout.
  fs::path own_target(const fs::path& link, const fs::path& target) const;

 private:
  /// Empty if there is none.
  fs::path worktree_of(const fs::path& path) const;
  std::optional<fs::path> inner_part(const fs::path& path) const;
  fs::path with_outer_links_followed(const fs::path& path, int& links_left) const;

  std::vector<std::string> folders_;
  fs::path cache_;
};

}  // namespace benchgate
