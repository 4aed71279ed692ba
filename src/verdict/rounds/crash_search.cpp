#include "verdict/rounds/crash_search.hpp"

#include <algorithm>

namespace benchgate {

CrashSearch::CrashSearch(const std::set<std::string>& suspects)
    : suspects_(suspects.begin(), suspects.end()) {
  // First a few from all over the suite run alone. If none works, the program is broken, and halving would
  // try every one.
  constexpr std::size_t most_trials = 5;
  const std::size_t trials = suspects_.size() < 2 ? 0 : std::min(most_trials, suspects_.size());
  for (std::size_t i = 0; i < trials; ++i)
    pending_.push_back({{suspects_[i * (suspects_.size() - 1) / (trials - 1)]}});
}

void CrashSearch::split(const std::vector<std::string>& names, const ProcessFailure& failure) {
  const auto middle = names.begin() + std::ssize(names) / 2;
  pending_.push_back({{middle, names.end()}, failure});
  pending_.push_back({{names.begin(), middle}, failure});
}

void CrashSearch::record(const SideOutcome& outcome) {
  const Group group = std::move(pending_.back());
  pending_.pop_back();
  if (has_worked_ && outcome.failure) narrow(group, *outcome.failure);
  if (!has_worked_ && !outcome.failure && !outcome.missed_selection) {
    has_worked_ = true;
    pending_.clear();
  }
  // A benchmark that crashes in a race gets through now and then, and one lucky run would clear it.
  constexpr int most_passes = 2;
  if (has_worked_ && pending_.empty() && culprits_.empty() && passes_++ < most_passes)
    split(suspects_, {"the benchmark process failed"});
}

void CrashSearch::narrow(const Group& group, const ProcessFailure& failure) {
  if (group.names.size() > 1) return split(group.names, failure);
  // Twice, since a process that fails now and then would otherwise blame whatever it was running.
  if (!group.has_failed_alone) return pending_.push_back({group.names, failure, true});
  culprits_[group.names.front()] = failure;
}

void CrashSearch::give_up() {
  for (const Group& group : has_worked_ ? pending_ : std::vector<Group>{}) {
    for (const std::string& name : group.names)
      culprits_[name] = {group.failure.message + ", perhaps in another benchmark", group.failure.log};
  }
  pending_.clear();
}

}  // namespace benchgate
