#include <algorithm>

#include <fmt/core.h>

#include "measure/workspace/cache_layout.hpp"
#include "measure/workspace/workspace.hpp"

namespace benchgate {
namespace {

/// The same for every build, so that downloads may hold absolute paths.
constexpr const char* downloads_in_sandbox = "/cache";

// Beside each checkout:
constexpr const char* kept_file = "downloads-kept";
constexpr const char* home_folder = "home";

bool mentions_cache(const Suite& suite) {
  return (suite.prepare + suite.build + suite.run).find(cache_placeholder) != std::string::npos;
}

/// A copy that is cut off never takes the place of `to`.
void replace_with_copy(const fs::path& from, const fs::path& to) {
  const fs::path draft = fs::path(to) += ".new";
  remove_tree(draft);
  copy_tree(from, draft);
  remove_tree(to);
  fs::rename(draft, to);
}

Sides<std::string> cache_keys(const Session& session, const JobSpec& job, const BuildRecipes& recipes) {
  Sides<std::string> keys;
  for (const Side side : both_sides) {
    const std::string& commit = job.revision[side].commit;
    const std::string files = side == Side::current && job.working_tree ? "working tree"
                              : commit.empty()                          ? ""
                                                                        : Git(job.repository).tree_of(commit);
    // A side that borrows the other's commands or files can be trusted no more than they can.
    keys[side] = job.trust[recipes.previous_borrows ? Side::current : side] + '\0' +
                 fmt::format("{}{} {} {} {}", files, recipes.overlay_digest(side), job.slot,
                             session.is_sandboxed(), job.sandbox.prepare_has_network);
  }
  return keys;
}

class BuildCache : public Workspace {
 public:
  BuildCache(Session& session, const JobSpec& job, const BuildRecipes& recipes)
      : Workspace(session, job, recipes, cache_keys(session, job, recipes)) {
    for (const Side side : both_sides)
      uses_downloads_[side] = std::ranges::any_of(recipes.projects[side].suites, mentions_cache);
  }

  void keep_downloads() override {
    const fs::path& current = folder(Side::current);
    if (!job().keeps_downloads || is_prebuilt(Side::current) || !uses_downloads_.current ||
        !is_checked_out(Side::current) || fs::exists(current / kept_file))
      return;
    copy_downloads(current / cache_layout::downloads, lasting_downloads());
    write_file_atomically(current / kept_file, "");
  }

 private:
  void update_source(Side side) override {
    // A command that was cut off may have left files that look finished, which other jobs must not inherit.
    // And git must never meet a checkout that sandboxed code has had.
    if (is_working_tree(side) || was_cut_off(side) || !has_tree(side)) remove_tree(folder(side));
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
    if (uses_downloads_[side] && !fs::exists(downloads)) copy_downloads(lasting_downloads(), downloads);
    for (const fs::path& own : {home, downloads}) fs::create_directories(own);
    session().attach(source_folder(side),
                     {{home, true, sandbox_home}, {downloads, true, downloads_in_sandbox}});
  }

  void copy_downloads(const fs::path& from, const fs::path& to) {
    const FileLock lock =
        session().lock_file(cache_layout::lock_of(lasting_downloads()), "Waiting for the downloads");
    const FileLock building = session().lock_for_building();
    if (fs::exists(from)) replace_with_copy(from, to);
  }

  Sides<bool> uses_downloads_;
};

}  // namespace

std::unique_ptr<Workspace> open_build_cache(Session& session, const JobSpec& job,
                                            const BuildRecipes& recipes) {
  return std::make_unique<BuildCache>(session, job, recipes);
}

}  // namespace benchgate
