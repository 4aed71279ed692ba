#include "measure/workspace/user_checkouts.hpp"

#include "core/util/text.hpp"

namespace benchgate {

UserCheckouts::UserCheckouts(const Git& checkout, fs::path cache)
    : folders_{checkout.folder()}, cache_(std::move(cache)) {
  constexpr std::string_view prefix = "worktree ";
  for (const std::string& line :
       split(checkout.query({"worktree", "list", "--porcelain"}).value_or(""), '\n')) {
    if (line.starts_with(prefix) && fs::exists(fs::path(line.substr(prefix.size())) / ".git"))
      folders_.push_back(line.substr(prefix.size()));
  }
}

fs::path UserCheckouts::worktree_of(const fs::path& path) const {
  fs::path folder;
  // One worktree may lie in another.
  for (const std::string& worktree : folders_) {
    if (is_within(path, worktree) && worktree.size() > folder.native().size()) folder = worktree;
  }
  return folder;
}

std::optional<fs::path> UserCheckouts::inner_part(const fs::path& path) const {
  fs::path folder = worktree_of(path);
  if (folder.empty() || (!cache_.empty() && is_within(path, cache_))) return std::nullopt;
  fs::path inner = path.lexically_relative(folder);
  std::error_code unreadable;
  for (const fs::path& part : inner) {
    folder /= part;
    if (part == "." || part.empty()) continue;
    if (part == "node_modules" || part == ".git" || fs::exists(folder / "pyvenv.cfg", unreadable) ||
        fs::exists(folder / "conda-meta", unreadable))
      return std::nullopt;
  }
  return inner;
}

std::optional<fs::path> UserCheckouts::inside(const std::string& path) const {
  std::error_code unreadable;
  return path.starts_with('/') ? inner_part(fs::weakly_canonical(path, unreadable)) : std::nullopt;
}

/// A link within a worktree stays in the path, since each side has its own, which may lead elsewhere.
fs::path UserCheckouts::with_outer_links_followed(const fs::path& path, int& links_left) const {
  fs::path reached;
  for (const fs::path& part : path) {
    if (part.empty() || part == ".") continue;
    reached = part == ".." ? reached.parent_path() : reached / part;
    std::error_code no_link;
    const fs::path target = worktree_of(reached).empty() ? fs::read_symlink(reached, no_link) : "";
    if (!target.empty() && links_left-- > 0)
      reached = with_outer_links_followed(reached.parent_path() / target, links_left);
  }
  return reached;
}

fs::path UserCheckouts::own_target(const fs::path& link, const fs::path& target) const {
  const fs::path folder = link.parent_path();
  if (target.is_relative() && !is_within((folder / target).lexically_normal(), "..")) return target;
  // As many as Linux follows.
  int links_left = 40;
  const auto inner = inner_part(with_outer_links_followed(folders_.front() / folder / target, links_left));
  return inner ? inner->lexically_relative(folder) : target;
}

}  // namespace benchgate
