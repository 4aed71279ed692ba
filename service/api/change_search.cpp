#include "api/change_search.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "reporting/store/rules.hpp"
#include "reporting/store/series.hpp"
#include "verdict/judge/changes.hpp"

namespace benchgate::api {
namespace {

/// Fills in the changes at the last `count` of the commits.
void search_latest(const Call& call, std::span<const store::Benchmark> benchmarks, std::size_t count,
                   FoundChanges& found) {
  const Policy policy = policy_of(call);
  store::visit_series(call.database, call.scope(), found.commits, benchmarks, values_needed(count),
                      [&](const History& history, std::span<const Change> judged) {
                        for (Change& change : find_changes(history, policy, judged)) {
                          if (change.position.current + count >= found.commits.size())
                            found.changes.push_back(std::move(change));
                        }
                      });
  sort_changes(found.changes);
}

}  // namespace

std::optional<std::size_t> FoundChanges::place_of(const store::Measurement& commit) const {
  const auto found = std::ranges::find(commits, commit.row, &store::Measurement::row);
  return found == commits.end() ? std::nullopt : std::optional<std::size_t>(found - commits.begin());
}

Policy policy_of(const Call& call) {
  return {.rules = store::load_rules(call.database, call.scope())};
}

FoundChanges changes_since(const Call& call, std::int64_t position,
                           std::span<const store::Benchmark> benchmarks) {
  FoundChanges found{store::latest_measurements(call.database, call.scope(), searched_history_length)};
  const auto first = std::ranges::lower_bound(found.commits, position, {}, &store::Measurement::position);
  search_latest(call, benchmarks, static_cast<std::size_t>(found.commits.end() - first), found);
  return found;
}

std::shared_ptr<const FoundChanges> changes_from(const Call& call, const store::Measurement& commit) {
  auto recent = recent_changes(call);
  const auto place = recent->place_of(commit);
  if (!place || *place + recent_commits >= recent->commits.size()) return recent;
  return std::make_shared<FoundChanges>(
      changes_since(call, commit.position, store::list_benchmarks(call.database, call.repository.id)));
}

std::shared_ptr<const FoundChanges> recent_changes(const Call& call) {
  struct Remembered {
    std::int64_t revision = 0;
    std::string tip;
    std::shared_ptr<const FoundChanges> found;
  };
  static std::mutex turn;
  static std::map<std::pair<store::Id, std::string>, Remembered> answers;
  const store::HistoryScope scope = call.scope();
  const std::int64_t revision = store::revision_of(call.database, scope);
  const std::scoped_lock own_turn(turn);
  Remembered& answer = answers[{scope.repository, scope.testbed}];
  // The rules change only together with one of these two.
  if (answer.found && answer.revision == revision && answer.tip == call.repository.tip) return answer.found;
  FoundChanges found{store::latest_measurements(call.database, scope, searched_history_length)};
  search_latest(call, store::list_benchmarks(call.database, scope.repository), recent_commits, found);
  answer = {revision, call.repository.tip, std::make_shared<FoundChanges>(std::move(found))};
  return answer.found;
}

}  // namespace benchgate::api
