#include <fmt/core.h>

#include "measure/workspace/cache_cleaning.hpp"
#include "measure/workspace/cache_layout.hpp"
#include "measure/workspace/workspace.hpp"

namespace benchgate {
namespace {

/// The same for every build, so that downloads may hold absolute paths.
constexpr const char* downloads_in_sandbox = "/cache";

// Beside each checkout:
constexpr const char* kept_file = "downloads-kept";
constexpr const char* home_folder = "home";

/// If it is cut off, `to` is whole or absent.
void replace_with_copy(const fs::path& from, const fs::path& to) {
  const fs::path draft = fs::path(to) += ".new";
  const fs::path replaced = fs::path(to) += ".old";
  for (const fs::path& leftover : {draft, replaced}) remove_tree(leftover);
  copy_tree(from, draft);
  if (fs::exists(to)) fs::rename(to, replaced);
  fs::rename(draft, to);
  remove_tree(replaced);
}

Sides<std::string> cache_keys(const Session& session, const JobSpec& job, const BuildRecipes& recipes) {
  Sides<std::string> keys;
  for (const Side side : both_sides) {
    const std::string& commit = job.revision[side].commit;
    const std::string files = job.uses_working_tree(side) ? "working tree"
                              : commit.empty()            ? ""
                                                          : Git(job.repository).tree_of(commit);
    // A side that borrows the other's commands or files can be trusted no more than they can.
    keys[side] = job.trust[recipes.previous_borrows ? Side::current : side] + '\0' +
                 fmt::format("{}{} {} {} {} {}", files, recipes.overlay_digest(side), job.slot, job.testbed,
                             session.is_sandboxed(), job.sandbox.prepare_has_network);
  }
  return keys;
}

class BuildCache : public Workspace {
 public:
  BuildCache(Session& session, const JobSpec& job, const BuildRecipes& recipes)
      : Workspace(session, job, recipes, cache_keys(session, job, recipes)) {}

  void keep_downloads() override {
    const fs::path& current = folder(Side::current);
    if (!job().keeps_downloads || is_prebuilt(Side::current) || !uses_downloads(Side::current) ||
        !is_checked_out(Side::current) || fs::exists(current / kept_file))
      return;
    copy_downloads(current / cache_layout::downloads, lasting_downloads());
    write_file_atomically(current / kept_file, "");
  }

 private:
  void update_source(Side side) override {
    // Git must never meet a checkout that sandboxed code has had.
    if (is_working_tree(side) || !has_tree(side)) discard_build(folder(side));
    copy_source(side);
    create_home_and_cache(side);
  }

  fs::path cache_path(Side side) const override {
    if (is_prebuilt(side)) return lasting_downloads();
    return session().is_sandboxed() ? downloads_in_sandbox : folder(side) / cache_layout::downloads;
  }

  void after_step(Side side) override { fs::remove(folder(side) / kept_file); }

  /// Gives a build its own home folder, and its own copy of the downloads.
  void create_home_and_cache(Side side) {
    const fs::path home = folder(side) / home_folder;
    const fs::path downloads = folder(side) / cache_layout::downloads;
    if (uses_downloads(side) && !fs::exists(downloads)) copy_downloads(lasting_downloads(), downloads);
    for (const fs::path& own : {home, downloads}) fs::create_directories(own);
    session().checkout_settings(source_folder(side)).mounts = {{home, true, sandbox_home},
                                                               {downloads, true, downloads_in_sandbox}};
  }

  void copy_downloads(const fs::path& from, const fs::path& to) {
    const FileLock lock =
        session().lock_file(cache_layout::lock_of(lasting_downloads()), "Waiting for the downloads");
    const FileLock building = session().lock_for_building();
    if (fs::exists(from)) replace_with_copy(from, to);
  }
};

}  // namespace

std::unique_ptr<Workspace> open_build_cache(Session& session, const JobSpec& job,
                                            const BuildRecipes& recipes) {
  return std::make_unique<BuildCache>(session, job, recipes);
}

}  // namespace benchgate
