#pragma once

#include <map>

#include "core/model/project.hpp"
#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// Queues the scheduled suites that are due. The stored jobs are its only memory, so a restart changes
/// nothing.
class Schedule {
 public:
  explicit Schedule(const Settings& settings) : settings_(settings) {}

  void queue_due_runs(store::Database& database);

 private:
  const std::vector<Suite>& suites_at(const std::string& repository, const std::string& tip);

  const Settings& settings_;
  /// For each repository, the tip that was read last, and its scheduled suites.
  std::map<std::string, std::pair<std::string, std::vector<Suite>>> suites_;
};

}  // namespace benchgate
