#include "workspace/workspace.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/limits.hpp"
#include "model/text.hpp"
#include "session/toolchain.hpp"
#include "system/crypto.hpp"
#include "workspace/cache_layout.hpp"
#include "workspace/checkout.hpp"

namespace benchgate {
namespace {

/// The server has a disk budget instead.
constexpr std::size_t kept_builds = 12;

// Beside each checkout:
constexpr const char* done_folder = "done";
constexpr const char* tree_file = "tree";
constexpr const char* unfinished_file = "unfinished";

std::string short_hash(const std::string& text) {
  return sha256_hex(text).substr(0, 16);
}

}  // namespace

Workspace::Workspace(Session& session, const JobSpec& job, const BuildRecipes& recipes,
                     const Sides<std::string>& keys)
    : session_(session), job_(job), repository_(job.repository) {
  const fs::path builds = fs::path(job.cache_folder) / cache_layout::builds;
  fs::create_directories(builds);
  for (const Side side : both_sides) {
    std::string key = keys[side] + '\0' + toolchain_fingerprint(session.environment());
    for (const Suite& suite : recipes.projects[side].suites) key += '\0' + suite.prepare + '\0' + suite.build;
    folders_[side] = builds / short_hash(key);
  }
  for (const fs::path& folder : std::set{folders_.previous, folders_.current}) {
    locks_.emplace(folder, session.lock_file(cache_layout::lock_of(folder),
                                             "Waiting for another run that uses this build"));
  }
  if (job.slot.empty()) evict_unused();
}

fs::path Workspace::lasting_downloads() const {
  return fs::path(job_.cache_folder) / cache_layout::downloads;
}

void Workspace::evict_unused() const {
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

bool Workspace::was_cut_off(Side side) const {
  return fs::exists(folders_[side] / unfinished_file);
}

bool Workspace::has_tree(Side side) const {
  const fs::path file = folders_[side] / tree_file;
  return fs::exists(file) &&
         read_file(file, limits::mebibyte) == repository_.tree_of(job_.revision[side].commit);
}

void Workspace::copy_source(Side side) {
  const fs::path& folder = folders_[side];
  fs::create_directories(folder);
  write_file_atomically(folder / cache_layout::used_file, "");
  const auto forget_builds = [&] {
    fs::remove(folder / tree_file);
    remove_tree(folder / done_folder);
  };
  if (is_working_tree(side)) {
    mirror_working_tree(repository_, source_folder(side), folder / "files", job_.cache_folder, forget_builds);
  } else if (!has_tree(side)) {
    const std::string& commit = job_.revision[side].commit;
    forget_builds();
    check_out(repository_, commit, source_folder(side), job_.submodules);
    write_file_atomically(folder / tree_file, repository_.tree_of(commit));
  }
  fs::create_directories(folder / done_folder);
}

std::optional<Problem> Workspace::run_step(Side side, const Suite& suite, Step step) {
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
  after_step(side);
  return std::nullopt;
}

std::optional<Problem> Workspace::build(Side side, const Suite& suite) {
  if (!is_checked_out(side)) {
    if (job_.rebuild) remove_tree(folders_[side]);
    update_source(side);
    checked_out_.insert(folders_[side]);
  }
  if (auto problem = run_step(side, suite, Step::prepare)) return problem;
  return run_step(side, suite, Step::build);
}

std::string Workspace::with_cache_folder(Side side, const std::string& command) const {
  return replace_all(command, cache_placeholder, shell_quote(cache_path(side).string()));
}

}  // namespace benchgate
