#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

namespace benchgate {

class DiskFull : public std::runtime_error {
 public:
  explicit DiskFull(const Settings& settings)
      : std::runtime_error("the disk that holds " + settings.data_folder.string() +
                           " is full; jobs wait until it has room") {}
};

std::uint64_t free_bytes(const Settings& settings);

/// Jobs stop short of the last bytes, which are for the database.
bool disk_is_full(const Settings& settings);

/// Prunes the runs, and removes the logs, that are older than `age`. Returns the number of runs.
std::size_t prune(store::Database& database, const Settings& settings, Seconds age);

/// Keeps builds, downloads and logs within the disk budget, by removing those that were used longest ago.
/// Threads may share it.
class Janitor {
 public:
  explicit Janitor(const Settings& settings) : settings_(settings) {}

  void sweep(const store::Database& database);

  /// How many sweeps began on a full disk. A job that failed across one may have failed for that.
  int rescues() const { return rescues_; }

 private:
  struct Item {
    fs::path path;
    fs::file_time_type used;
    std::uint64_t bytes = 0;
  };

  std::vector<Item> weigh(const std::vector<fs::path>& folders);
  std::uint64_t trim_logs(const store::Database& database, std::uint64_t budget);
  void trim_builds(std::uint64_t budget);

  const Settings& settings_;
  std::mutex turn_;
  std::atomic<int> rescues_ = 0;
  /// Walking a build takes long, so it is weighed again only after it was used.
  std::map<fs::path, Item> weighed_;
  std::uint64_t mirror_bytes_ = 0;
  std::chrono::steady_clock::time_point weigh_mirrors_at_;
};

}  // namespace benchgate
