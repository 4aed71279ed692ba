#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "verdict/rounds/round.hpp"

namespace benchgate {

/// Finds the benchmarks that bring their process down, by running halves of those that might.
class CrashSearch {
 public:
  explicit CrashSearch(const std::set<std::string>& suspects);

  bool is_finished() const { return pending_.empty(); }
  /// What to run next.
  std::set<std::string> next() const { return {pending_.back().names.begin(), pending_.back().names.end()}; }
  void record(const SideOutcome& outcome);
  /// There is no time to go on, so those that are still suspected are all blamed.
  void give_up();

  /// Empty if none fails alone, or if the program fails whatever it runs.
  const std::map<std::string, ProcessFailure>& culprits() const { return culprits_; }

 private:
  struct Group {
    std::vector<std::string> names;
    /// How the group that it came from failed.
    ProcessFailure failure;
    bool has_failed_alone = false;
  };

  void split(const std::vector<std::string>& names, const ProcessFailure& failure);
  void narrow(const Group& group, const ProcessFailure& failure);

  std::vector<std::string> suspects_;
  /// The next is at the back.
  std::vector<Group> pending_;
  bool has_worked_ = false;
  int passes_ = 0;
  std::map<std::string, ProcessFailure> culprits_;
};

}  // namespace benchgate
