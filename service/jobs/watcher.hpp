#pragma once

#include <map>
#include <optional>
#include <string>

#include "settings/settings.hpp"
#include "store/jobs.hpp"
#include "system/git.hpp"

namespace benchgate {

/// Stands in for webhooks on a plain repository: each recently changed branch is a pull request against
/// the default branch.
class Watcher {
 public:
  explicit Watcher(const Settings& settings);

  void look();

 private:
  store::Job job_for(const std::string& branch) const;
  void notice_branch(const Branch& branch, const Branch& trunk);

  store::Database database_;
  store::Id repository_;
  Git source_;
  /// The commit of each branch at the last look; nothing before the first.
  std::optional<std::map<std::string, std::string>> seen_;
};

}  // namespace benchgate
