#pragma once

#include "forge_sync/commit_check.hpp"
#include "reporting/forge/github.hpp"
#include "reporting/store/jobs.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// Runs the stored tasks, so that what is to be told survives an outage of either side.
/// Without a forge, it prints the reports.
class Outbox {
 public:
  Outbox(const Settings& settings, GitHub* github);

  /// False if nothing was due.
  bool run_next();

 private:
  void run(const store::OutboxTask& task);
  /// False if it is given up.
  bool retry_later(const store::OutboxTask& task, const std::exception& error);
  void forget_pull_request(const store::OutboxTask& task);
  /// `job` stands for its batch: only what never changes is read from it.
  void publish(const store::Job& job, int attempts);
  /// In the order of sending. The last is the one that the forge shows.
  std::vector<CommitCheck> checks_for(const store::Job& job) const;
  void publish_comment(const store::Job& job);
  void publish_checks(const store::Job& job, const std::vector<CommitCheck>& checks);
  void print(const store::Job& job) const;

  const Settings& settings_;
  GitHub* github_;
  store::Database database_;
};

}  // namespace benchgate
