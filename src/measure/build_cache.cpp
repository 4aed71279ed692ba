#include "measure/build_cache.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "measure/checkout.hpp"
#include "measure/toolchain.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "system/crypto.hpp"

namespace benchgate {
namespace {

constexpr std::size_t kept_builds = 12;

// Beside each checkout:
constexpr const char* done_folder = "done";
constexpr const char* tree_file = "tree";
constexpr const char* used_file = "used";
constexpr const char* unfinished_file = "unfinished";

std::string short_hash(const std::string& text) {
  return sha256_hex(text).substr(0, 16);
}

fs::path lock_path(fs::path folder) {
  return folder += ".lock";
}

}  // namespace

BuildCache::BuildCache(Session& session, const JobSpec& job, const Sides<Project>& projects)
    : session_(session), job_(job), repository_(job.repository) {
  const fs::path builds = fs::path(job.cache_folder) / "builds";
  fs::create_directories(builds);
  fs::create_directories(fs::path(job.cache_folder) / "downloads");
  for (const Side side : both_sides) folders_[side] = builds / key_for(side, projects[side]);
  for (const fs::path& folder : std::set{folders_.previous, folders_.current}) {
    locks_.emplace(folder,
                   session.lock_file(lock_path(folder), "Waiting for another run that uses this build"));
  }
  evict_unused();
}

std::string BuildCache::key_for(Side side, const Project& project) const {
  const std::string& commit = job_.revision[side].commit;
  std::string key = job_.trust + '\0' + toolchain_fingerprint(session_.environment()) + '\0';
  if (!job_.trust.empty()) {
    key += commit.empty() ? "" : repository_.tree_of(commit);
  } else {
    key += side == Side::current && job_.working_tree ? "working tree" : name_of(side);
  }
  for (const Suite& suite : project.suites) key += '\0' + suite.prepare + '\0' + suite.build;
  return short_hash(key);
}

void BuildCache::evict_unused() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> others;
  for (const auto& entry : fs::directory_iterator(folders_.current.parent_path())) {
    std::error_code never_used;
    if (!entry.is_directory() || locks_.contains(entry.path())) continue;
    others.emplace_back(fs::last_write_time(entry.path() / used_file, never_used), entry.path());
  }
  std::ranges::sort(others, std::greater{});
  for (std::size_t i = kept_builds - locks_.size(); i < others.size(); ++i) {
    FileLock lock(lock_path(others[i].second));
    if (lock.try_acquire(FileLock::Access::exclusive)) remove_tree(others[i].second);
  }
}

void BuildCache::update_checkout(Side side) {
  const fs::path& folder = folders_[side];
  if (checked_out_.contains(folder)) return;
  // A command that was cut off may have left files that look finished, which other jobs must not inherit.
  if (job_.rebuild || (!job_.trust.empty() && fs::exists(folder / unfinished_file))) remove_tree(folder);
  fs::create_directories(folder);
  write_file_atomically(folder / used_file, "");
  const auto forget_builds = [&] {
    fs::remove(folder / tree_file);
    remove_tree(folder / done_folder);
  };

  if (side == Side::current && job_.working_tree) {
    mirror_working_tree(repository_, source_folder(side), folder / "files", job_.cache_folder, forget_builds);
  } else {
    const std::string& commit = job_.revision[side].commit;
    const std::string tree = repository_.tree_of(commit);
    if (!fs::exists(folder / tree_file) || read_file(folder / tree_file, limits::mebibyte) != tree) {
      forget_builds();
      if (!job_.trust.empty()) remove_tree(source_folder(side));
      check_out(repository_, commit, source_folder(side));
      write_file_atomically(folder / tree_file, tree);
    }
  }
  fs::create_directories(folder / done_folder);
  checked_out_.insert(folder);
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
        session_.run(with_cache_folder(command, job_), source_folder(side), suite.build_timeout,
                     fmt::format("{}.{}.{}", suite.name, name_of(side), name_of(step)));
    if (!completion.timed_out_after) fs::remove(folders_[side] / unfinished_file);
    if (!completion.succeeded()) {
      throw CommandFailure(fmt::format("the {} command {}", name_of(step), completion.describe()),
                           completion.log);
    }
  } catch (const CommandFailure& failure) {
    return Problem{suite.name, side, step, failure.what(), failure.log()};
  }
  write_file_atomically(stamp, "");
  return std::nullopt;
}

std::optional<Problem> BuildCache::build(Side side, const Suite& suite) {
  update_checkout(side);
  if (auto problem = run_step(side, suite, Step::prepare)) return problem;
  return run_step(side, suite, Step::build);
}

std::string with_cache_folder(const std::string& command, const JobSpec& job) {
  return replace_all(command, "{cache}", shell_quote((fs::path(job.cache_folder) / "downloads").string()));
}

}  // namespace benchgate
