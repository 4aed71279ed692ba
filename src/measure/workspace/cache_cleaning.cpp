#include "measure/workspace/cache_cleaning.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <vector>

#include "core/system/locks.hpp"
#include "core/util/limits.hpp"
#include "measure/workspace/cache_layout.hpp"

namespace benchgate {
namespace {

/// In a checkout's cache: the host on which the checkout is meant to last, if any, a newline, and its path.
constexpr const char* owner_file = "checkout";

/// A checkout that is absent here may be on another machine that shares the cache, or come back with the next
/// job.
constexpr std::chrono::days longest_absence(30);

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator{}};
}

void remove_with_marker_last(const fs::path& folder, const char* marker) {
  for (const fs::path& entry : entries_of(folder)) {
    if (entry.filename() != marker) remove_tree(entry);
  }
  remove_tree(folder);
}

std::vector<fs::path> builds_in(const fs::path& cache) {
  std::vector<fs::path> builds = entries_of(cache / cache_layout::builds);
  std::erase_if(builds, [](const fs::path& entry) { return !fs::is_directory(entry); });
  return builds;
}

bool is_abandoned(const fs::path& cache) {
  if (!fs::is_regular_file(cache / owner_file)) return false;
  const std::string owner = read_file(cache / owner_file, limits::mebibyte);
  const std::size_t newline = owner.find('\n');
  const fs::path checkout = owner.substr(newline + 1);
  // --cache-dir may name a folder that holds other things too.
  if (cache.filename() != folder_name_for(checkout) || fs::exists(checkout)) return false;
  return owner.substr(0, newline) == host_name() ||
         fs::file_time_type::clock::now() - fs::last_write_time(cache / owner_file) > longest_absence;
}

}  // namespace

void discard_build(const fs::path& build) {
  if (!fs::exists(build)) return;
  // On a full disk this may fail, and the removal must go on.
  std::ofstream(build / cache_layout::unfinished_file).close();
  remove_with_marker_last(build, cache_layout::unfinished_file);
}

void evict_builds(const fs::path& cache, std::size_t kept, const std::set<fs::path>& own) {
  std::vector<std::pair<fs::file_time_type, fs::path>> builds;
  for (const fs::path& build : builds_in(cache)) {
    std::error_code never_used;
    if (!own.contains(build))
      builds.emplace_back(fs::last_write_time(build / cache_layout::used_file, never_used), build);
  }
  std::ranges::sort(builds, std::greater{});
  for (std::size_t i = kept - own.size(); i < builds.size(); ++i) {
    FileLock lock(cache_layout::lock_of(builds[i].second));
    if (lock.try_acquire(FileLock::Access::exclusive)) discard_build(builds[i].second);
  }
}

void claim_cache(const fs::path& cache, const fs::path& checkout, CheckoutLife life) {
  fs::create_directories(cache.parent_path());
  // So that no cache is removed just as its checkout comes back.
  FileLock lock(cache_layout::lock_of(cache.parent_path() / "checkouts"));
  lock.acquire(FileLock::Access::exclusive, [] {});
  fs::create_directories(cache);
  write_file_atomically(cache / owner_file,
                        (life == CheckoutLife::lasting ? host_name() : "") + '\n' + checkout.string());
  for (const fs::path& other : entries_of(cache.parent_path())) {
    try {
      if (!is_abandoned(other)) continue;
      evict_builds(other, 0);
      if (builds_in(other).empty()) remove_with_marker_last(other, owner_file);
    } catch (const std::runtime_error&) {
      // Another user's cache, or a checkout that cannot be looked at, is no reason to fail this run.
      continue;
    }
  }
}

}  // namespace benchgate
