#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/system/git.hpp"
#include "jobs/queue.hpp"

namespace benchgate {

/// Stands in for webhooks on a plain repository: each recently changed branch is a pull request against
/// the default branch.
class Watcher {
 public:
  explicit Watcher(const Settings& settings);

  void look();

 private:
  void notice_branch(const Branch& branch, const Branch& trunk);

  store::Database database_;
  Queue queue_;
  Git source_;
  /// The commit of each branch at the last look; nothing before the first.
  std::optional<std::map<std::string, std::string>> seen_;
};

}  // namespace benchgate
