#include "jobs/disk.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/system/locks.hpp"
#include "core/system/process.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "core/util/timestamp.hpp"
#include "measure/workspace/cache_layout.hpp"
#include "reporting/store/jobs.hpp"
#include "reporting/store/runs.hpp"

namespace benchgate {
namespace {

/// Mirrors grow slowly and are never removed, so they are not worth a walk after every job.
constexpr auto mirror_weighing_interval = std::chrono::minutes(10);

std::uint64_t reserve_bytes(const Settings& settings) {
  return std::min<std::uint64_t>(128 * limits::mebibyte, fs::space(settings.data_folder).capacity / 20);
}

std::vector<fs::path> folders_in(const fs::path& parent) {
  std::vector<fs::path> folders;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(parent, missing)) {
    if (entry.is_directory(missing)) folders.push_back(entry);
  }
  return folders;
}

struct IdleFolder {
  fs::path path;
  /// Nothing for one that a restored database does not know.
  std::optional<store::Job> job;
};

/// The folders of jobs that are not active. As a mount point, their parent may hold others, like lost+found.
std::vector<IdleFolder> idle_job_folders(const store::Database& database, const Settings& settings) {
  std::vector<IdleFolder> idle;
  for (const fs::path& folder : folders_in(settings.job_folder(0).parent_path())) {
    const store::Id id = std::atoll(folder.filename().c_str());
    if (folder != settings.job_folder(id)) continue;
    auto job = store::find_job(database, id);
    if (!job || !job->is_active()) idle.push_back({folder, std::move(job)});
  }
  return idle;
}

/// du counts what it can read, whatever a build has done to its folder.
std::uint64_t bytes_in(const fs::path& folder) {
  const std::string output = run_process({.arguments = {"du", "-s", "-B1", "--", folder}}).output;
  return static_cast<std::uint64_t>(parse_number(output.substr(0, output.find('\t'))).value_or(0));
}

fs::file_time_type last_use(const fs::path& folder) {
  std::error_code missing;
  return std::max(fs::last_write_time(folder, missing),
                  fs::last_write_time(folder / cache_layout::used_file, missing));
}

/// The lock's file must outlive the folder: a job that waits on a removed one would hold a lock of its own.
std::optional<FileLock> lock_if_unused(const fs::path& folder) {
  FileLock lock(cache_layout::lock_of(folder));
  return lock.try_acquire(FileLock::Access::exclusive) ? std::optional(std::move(lock)) : std::nullopt;
}

/// It is renamed first, so that a removal that is cut off leaves nothing that looks like a build.
void discard(const fs::path& folder) {
  const fs::path doomed = fs::path(folder) += ".old";
  std::error_code no_room;
  remove_tree(doomed);
  fs::rename(folder, doomed, no_room);
  remove_tree(no_room ? folder : doomed);
}

}  // namespace

std::uint64_t free_bytes(const Settings& settings) {
  return fs::space(settings.data_folder).available;
}

bool disk_is_full(const Settings& settings) {
  return !settings.data_folder.empty() && free_bytes(settings) < reserve_bytes(settings);
}

std::size_t prune(store::Database& database, const Settings& settings, Seconds age) {
  const std::int64_t time = milliseconds_after(-age) / 1000 + 1;
  if (!settings.data_folder.empty()) {
    for (const auto& [folder, job] : idle_job_folders(database, settings)) {
      if (job && job->created_at < time) remove_tree(folder);
    }
  }
  return store::prune_runs(database, time);
}

std::vector<Janitor::Item> Janitor::weigh(const std::vector<fs::path>& folders) {
  std::vector<Item> items;
  for (const fs::path& folder : folders) {
    Item& known = weighed_[folder];
    if (known.path.empty() || known.used != last_use(folder))
      known = {folder, last_use(folder), bytes_in(folder)};
    items.push_back(known);
  }
  std::ranges::sort(items, std::greater{}, &Item::used);
  return items;
}

std::uint64_t Janitor::trim_logs(const store::Database& database, std::uint64_t budget) {
  std::vector<fs::path> folders;
  std::ranges::transform(idle_job_folders(database, settings_), std::back_inserter(folders),
                         &IdleFolder::path);
  std::uint64_t kept = 0;
  for (const Item& item : weigh(folders)) {
    if (kept + item.bytes <= budget) {
      kept += item.bytes;
    } else {
      remove_tree(item.path);
    }
  }
  return kept;
}

void Janitor::trim_builds(std::uint64_t budget) {
  std::vector<fs::path> folders;
  for (const fs::path& owner : folders_in(settings_.data_folder / "cache")) {
    for (const fs::path& cache : folders_in(owner)) {
      std::ranges::copy(folders_in(cache / cache_layout::builds), std::back_inserter(folders));
      if (fs::exists(cache / cache_layout::downloads)) folders.push_back(cache / cache_layout::downloads);
    }
  }
  std::uint64_t total = 0;
  // One that is in use may still be growing, and counts as it was last seen.
  std::erase_if(folders, [&](const fs::path& folder) {
    if (lock_if_unused(folder)) return false;
    if (weighed_.contains(folder)) total += weighed_[folder].bytes;
    return true;
  });
  std::vector<Item> items = weigh(folders);
  for (const Item& item : items) total += item.bytes;
  for (; !items.empty() && (total > budget || free_bytes(settings_) < 2 * reserve_bytes(settings_));
       items.pop_back()) {
    const Item& oldest = items.back();
    const auto lock = lock_if_unused(oldest.path);
    if (!lock) continue;
    spdlog::info("removing {} to free {} MB", oldest.path.string(), oldest.bytes / 1'000'000);
    discard(oldest.path);
    total -= oldest.bytes;
  }
}

void Janitor::sweep(const store::Database& database) {
  const std::scoped_lock own_turn(turn_);
  if (disk_is_full(settings_)) ++rescues_;
  std::erase_if(weighed_, [](const auto& entry) {
    std::error_code unreadable;
    return !fs::exists(entry.first, unreadable);
  });
  if (const auto now = std::chrono::steady_clock::now(); now >= weigh_mirrors_at_) {
    mirror_bytes_ = bytes_in(settings_.data_folder / "mirrors");
    weigh_mirrors_at_ = now + mirror_weighing_interval;
  }
  // Logs have a share of their own, or a day's builds would push out a year of them.
  const std::uint64_t others = trim_logs(database, settings_.disk_budget / 10) + mirror_bytes_;
  trim_builds(settings_.disk_budget - std::min(settings_.disk_budget, others));
}

}  // namespace benchgate
