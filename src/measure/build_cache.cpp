#include "measure/build_cache.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "measure/cache_layout.hpp"
#include "measure/checkout.hpp"
#include "measure/toolchain.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "system/crypto.hpp"

namespace benchgate {
namespace {

/// The server has a disk budget instead.
constexpr std::size_t kept_builds = 12;

constexpr const char* cache_placeholder = "{cache}";
/// The same for every build, so that downloads may hold absolute paths.
constexpr const char* downloads_in_sandbox = "/cache";

// Beside each checkout:
constexpr const char* done_folder = "done";
constexpr const char* tree_file = "tree";
constexpr const char* kept_file = "downloads-kept";
constexpr const char* home_folder = "home";
constexpr const char* unfinished_file = "unfinished";

std::string short_hash(const std::string& text) {
  return sha256_hex(text).substr(0, 16);
}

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

}  // namespace

BuildCache::BuildCache(Session& session, const JobSpec& job, const JobPlan& plan)
    : session_(session), job_(job), repository_(job.repository) {
  const fs::path builds = fs::path(job.cache_folder) / cache_layout::builds;
  fs::create_directories(builds);
  if (is_personal()) fs::create_directories(lasting_downloads());
  for (const Side side : both_sides) {
    folders_[side] = builds / key_for(side, plan);
    uses_downloads_[side] = std::ranges::any_of(plan.projects[side].suites, mentions_cache);
  }
  for (const fs::path& folder : std::set{folders_.previous, folders_.current}) {
    locks_.emplace(folder, session.lock_file(cache_layout::lock_of(folder),
                                             "Waiting for another run that uses this build"));
  }
  if (job.slot.empty()) evict_unused();
}

fs::path BuildCache::lasting_downloads() const {
  return fs::path(job_.cache_folder) / cache_layout::downloads;
}

std::string BuildCache::key_for(Side side, const JobPlan& plan) const {
  const std::string& commit = job_.revision[side].commit;
  // A side that borrows the other's commands can be trusted no more than they can.
  std::string key = job_.trust[plan.previous_has_file ? side : Side::current] + '\0' +
                    toolchain_fingerprint(session_.environment()) + '\0';
  if (side == Side::current && job_.working_tree) {
    key += "working tree";
  } else if (is_personal()) {
    key += name_of(side);
  } else {
    key += fmt::format("{} {} {} {}", commit.empty() ? "" : repository_.tree_of(commit), job_.slot,
                       session_.is_sandboxed(), job_.sandbox.prepare_has_network);
  }
  for (const Suite& suite : plan.projects[side].suites) key += '\0' + suite.prepare + '\0' + suite.build;
  return short_hash(key);
}

void BuildCache::evict_unused() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> others;
  for (const auto& entry : fs::directory_iterator(folders_.current.parent_path())) {
    std::error_code never_used;
    if (!entry.is_directory() || locks_.contains(entry.path())) continue;
    others.emplace_back(fs::last_write_time(entry.path() / cache_layout::used_file, never_used),
                        entry.path());
  }
  std::ranges::sort(others, std::greater{});
  for (std::size_t i = kept_builds - locks_.size(); i < others.size(); ++i) {
    FileLock lock(cache_layout::lock_of(others[i].second));
    if (lock.try_acquire(FileLock::Access::exclusive)) remove_tree(others[i].second);
  }
}

void BuildCache::update_checkout(Side side) {
  const fs::path& folder = folders_[side];
  if (checked_out_.contains(folder)) return;
  // A command that was cut off may have left files that look finished, which other jobs must not inherit.
  // And git must never meet a checkout that sandboxed code has had.
  const bool from_working_tree = side == Side::current && job_.working_tree;
  if (job_.rebuild || (!is_personal() && (from_working_tree || fs::exists(folder / unfinished_file))))
    remove_tree(folder);
  fs::create_directories(folder);
  write_file_atomically(folder / cache_layout::used_file, "");
  const auto forget_builds = [&] {
    fs::remove(folder / tree_file);
    remove_tree(folder / done_folder);
  };

  if (from_working_tree) {
    mirror_working_tree(repository_, source_folder(side), folder / "files", job_.cache_folder, forget_builds);
  } else {
    const std::string& commit = job_.revision[side].commit;
    const std::string tree = repository_.tree_of(commit);
    if (!fs::exists(folder / tree_file) || read_file(folder / tree_file, limits::mebibyte) != tree) {
      forget_builds();
      if (!is_personal()) remove_tree(source_folder(side));
      check_out(repository_, commit, source_folder(side), job_.submodules);
      write_file_atomically(folder / tree_file, tree);
    }
  }
  fs::create_directories(folder / done_folder);
  if (!is_personal()) furnish(side);
  checked_out_.insert(folder);
}

/// Gives a build its own home folder, and its own copy of the downloads.
void BuildCache::furnish(Side side) {
  const fs::path home = folders_[side] / home_folder;
  const fs::path downloads = folders_[side] / cache_layout::downloads;
  if (uses_downloads_[side] && !fs::exists(downloads)) {
    const FileLock lock =
        session_.lock_file(cache_layout::lock_of(lasting_downloads()), "Waiting for the downloads");
    const FileLock building = session_.lock_for_building();
    if (fs::exists(lasting_downloads())) replace_with_copy(lasting_downloads(), downloads);
  }
  for (const fs::path& folder : {home, downloads}) fs::create_directories(folder);
  session_.attach(source_folder(side), {{home, true, sandbox_home}, {downloads, true, downloads_in_sandbox}});
}

std::optional<Problem> BuildCache::run_step(Side side, const Suite& suite, Step step) {
  const std::string& command = step == Step::prepare ? suite.prepare : suite.build;
  const fs::path stamp = folders_[side] / done_folder /
                         short_hash(suite.prepare + '\0' + (step == Step::build ? suite.build : ""));
  if (command.empty() || fs::exists(stamp)) return std::nullopt;

  const FileLock lock = session_.lock_for_building();
  session_.report_progress(fmt::format("{} {}, {} side", step == Step::prepare ? "Preparing" : "Building",
                                       suite.name, name_of(side)));
  write_file_atomically(folders_[side] / unfinished_file, "");
  try {
    const Completion completion =
        session_.run(with_cache_folder(side, command), source_folder(side), suite.build_timeout,
                     fmt::format("{}.{}.{}", suite.name, name_of(side), name_of(step)),
                     {.network = step == Step::prepare});
    if (!completion.timed_out_after) fs::remove(folders_[side] / unfinished_file);
    if (!completion.succeeded()) {
      throw CommandFailure(fmt::format("the {} command {}", name_of(step), completion.describe()),
                           completion.log);
    }
  } catch (const CommandFailure& failure) {
    return Problem{suite.name, side, step, failure.what(), failure.log()};
  }
  write_file_atomically(stamp, "");
  fs::remove(folders_[side] / kept_file);
  return std::nullopt;
}

std::optional<Problem> BuildCache::build(Side side, const Suite& suite) {
  update_checkout(side);
  if (auto problem = run_step(side, suite, Step::prepare)) return problem;
  return run_step(side, suite, Step::build);
}

void BuildCache::keep_downloads() {
  if (!job_.keeps_downloads || !uses_downloads_.current || !checked_out_.contains(folders_.current) ||
      fs::exists(folders_.current / kept_file))
    return;
  const FileLock lock =
      session_.lock_file(cache_layout::lock_of(lasting_downloads()), "Waiting for the downloads");
  const FileLock building = session_.lock_for_building();
  replace_with_copy(folders_.current / cache_layout::downloads, lasting_downloads());
  write_file_atomically(folders_.current / kept_file, "");
}

std::string BuildCache::with_cache_folder(Side side, const std::string& command) const {
  const fs::path folder = session_.is_sandboxed() ? downloads_in_sandbox
                          : is_personal()         ? lasting_downloads()
                                                  : folders_[side] / cache_layout::downloads;
  return replace_all(command, cache_placeholder, shell_quote(folder.string()));
}

}  // namespace benchgate
