#include "judge/changes.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>

#include <nlohmann/json.hpp>

#include "api/routes.hpp"
#include "render/changes_report.hpp"

namespace benchgate::api {
namespace {

constexpr std::size_t recent_commits = 200;
constexpr std::int64_t most_changes = 5000;

struct Found {
  Change change;
  /// A run's own verdict, and not something that the history shows.
  bool is_judged = false;
};

struct Lately {
  std::int64_t revision = 0;
  std::string tip;
  std::vector<store::Measurement> commits;
  std::vector<Found> changes;
};

/// `history` has the commits, and is lent for one benchmark at a time.
void find_for(const store::Benchmark& benchmark, std::span<const store::Cell> cells, History& history,
              Lately& lately) {
  history.series = {
      {benchmark.id, benchmark.unit, benchmark.better, std::vector(history.commits.size(), std::nan(""))}};
  history.series.front().samplings.resize(history.commits.size());
  const auto first = std::ssize(lately.changes);
  double last = std::nan("");
  for (const auto& [index, value, outcome, sampling] : cells) {
    history.series.front().samplings[index] = sampling;
    history.series.front().values[index] = value;
    // A change to or from zero has no ratio.
    const double before = outcome.ratio ? value / *outcome.ratio : last;
    last = value;
    if ((outcome.verdict != Verdict::regressed && outcome.verdict != Verdict::improved) ||
        std::isnan(value / before))
      continue;
    const store::Measurement& commit = lately.commits[index];
    lately.changes.push_back({{benchmark.id,
                               *outcome.verdict,
                               false,
                               {commit.previous, commit.commit},
                               index,
                               benchmark.unit,
                               {before, value}},
                              true});
  }
  for (const Change& change : find_changes(history, {})) {
    const auto says_the_same = [&](const Found& known) {
      return known.is_judged && known.change.verdict == change.verdict &&
             std::abs(double(known.change.position) - double(change.position)) <= 1;
    };
    if (std::none_of(lately.changes.begin() + first, lately.changes.end(), says_the_same))
      lately.changes.push_back({change});
  }
}

Lately search(const Call& call, const store::HistoryScope& scope, std::int64_t revision) {
  Lately lately{revision, call.repository.tip,
                store::list_measurements(call.database, scope, {recent_commits})};
  std::ranges::reverse(lately.commits);
  History history;
  for (const store::Measurement& commit : lately.commits) history.add_commit(commit.commit, commit.testbed);
  store::visit_cells(call.database, scope, lately.commits,
                     store::list_benchmarks(call.database, scope.repository),
                     [&](const store::Benchmark& benchmark, std::span<const store::Cell> cells) {
                       find_for(benchmark, cells, history, lately);
                     });
  std::ranges::stable_sort(lately.changes, std::greater{}, [](const Found& found) {
    return std::pair(found.change.position,
                     std::abs(std::log(std::abs(found.change.level.current / found.change.level.previous))));
  });
  lately.changes.resize(std::min<std::size_t>(lately.changes.size(), most_changes));
  return lately;
}

/// The search covers every benchmark, so its answer is kept until there are new results.
std::shared_ptr<const Lately> remembered(const Call& call) {
  static std::mutex turn;
  static std::map<std::pair<store::Id, std::string>, std::shared_ptr<const Lately>> answers;
  const store::HistoryScope scope = call.scope();
  const std::int64_t revision = store::revision_of(call.database, scope);
  const std::scoped_lock own_turn(turn);
  auto& answer = answers[{scope.repository, scope.testbed}];
  if (!answer || answer->revision != revision || answer->tip != call.repository.tip)
    answer = std::make_shared<Lately>(search(call, scope, revision));
  return answer;
}

}  // namespace

http::Response list_changes(const Call& call) {
  const std::size_t limit = call.limit(300, most_changes);
  const auto lately = remembered(call);
  OrderedJson list = OrderedJson::array();
  for (const auto& [change, is_judged] :
       std::span(lately->changes).first(std::min(limit, lately->changes.size()))) {
    OrderedJson& fields = list.emplace_back(changes_fields({&change, 1}).front());
    if (is_judged) fields["kind"] = "run";
    if (change.level.previous == 0 || change.level.current == 0) fields["ratio"] = nullptr;
    fields.update(measurement_fields(lately->commits[change.position]));
    fields.erase("commit");
  }
  if (call.wants_csv()) {
    return csv_response("changes", list,
                        {"from_commit", "to_commit", "subject", "suite", "name", "metric", "verdict", "kind",
                         "unit", "before", "after", "ratio"});
  }
  return http::json_response(
      {{"commits_searched", lately->commits.size()}, {"total", lately->changes.size()}, {"changes", list}});
}

}  // namespace benchgate::api
