#pragma once

#include "forge/github.hpp"
#include "liaison/commit_check.hpp"
#include "settings/settings.hpp"
#include "store/errands.hpp"
#include "store/jobs.hpp"

namespace benchgate {

/// Runs the stored errands, so that what is to be told survives an outage of either side.
/// Without a forge, it prints the reports.
class Outbox {
 public:
  Outbox(const Settings& settings, GitHub* github);

  /// False if nothing was due.
  bool run_next();

 private:
  void run(const store::Errand& errand);
  /// False if it is given up.
  bool retry_later(const store::Errand& errand, const std::exception& error);
  void forget_pull_request(const store::Errand& errand);
  void publish(const store::Batch& batch, int attempts);
  void publish_comment(const store::Batch& batch);
  void publish_check(const store::Batch& batch, const CommitCheck& decided);
  void print(const store::Job& job) const;

  const Settings& settings_;
  GitHub* github_;
  store::Database database_;
};

}  // namespace benchgate
