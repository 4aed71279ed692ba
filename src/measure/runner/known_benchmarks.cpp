#include "measure/runner/known_benchmarks.hpp"

#include <algorithm>

namespace benchgate {

void KnownBenchmarks::remember(ResultSet& results, bool is_narrowed) {
  for (Result& result : results.benchmarks) {
    const auto [named, is_new] =
        name_by_identity_.try_emplace({result.own_name(), result.scope, result.ordinal}, result.id.name);
    if (is_narrowed && named->second != result.id.name) {
      result.stable_name = result.own_name();
      result.id.name = named->second;
      result.axes = known_[place_by_name_.at(result.id.name)].axes;
    }
    if (!is_new && is_narrowed) continue;
    named->second = result.id.name;
    const auto [place, is_first] = place_by_name_.try_emplace(result.id.name, known_.size());
    if (is_first) known_.emplace_back();
    // A narrowed run numbers its benchmarks differently, so its selectors hold only for itself.
    if (is_first || !is_narrowed) {
      known_[place->second] = {.id = result.id,
                               .axes = result.axes,
                               .stable_name = result.stable_name,
                               .selector = is_narrowed ? std::vector<std::string>{} : result.selector};
    }
  }
}

void KnownBenchmarks::borrow_from(const KnownBenchmarks& other) {
  for (const Result& result : other.known_) {
    if (!place_by_name_.try_emplace(result.id.name, known_.size()).second) continue;
    known_.push_back(result);
    borrowed_.insert(result.id.name);
  }
  for (const auto& [identity, name] : other.name_by_identity_) {
    if (borrowed_.contains(name)) name_by_identity_.try_emplace(identity, name);
  }
}

std::vector<std::string> KnownBenchmarks::names() const {
  std::vector<std::string> names(known_.size());
  std::ranges::transform(known_, names.begin(), [](const Result& result) { return result.id.name; });
  return names;
}

const Result* KnownBenchmarks::find(const std::string& name) const {
  const auto place = place_by_name_.find(name);
  return place == place_by_name_.end() ? nullptr : &known_[place->second];
}

}  // namespace benchgate
