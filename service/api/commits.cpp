#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "api/blame.hpp"
#include "api/change_search.hpp"
#include "api/routes.hpp"
#include "core/model/json_fields.hpp"
#include "core/util/text.hpp"
#include "reporting/store/runs.hpp"
#include "verdict/judge/conclusion.hpp"
#include "verdict/judge/hindsight.hpp"
#include "verdict/judge/unpaired.hpp"

namespace benchgate::api {
namespace {

using Pair = Sides<store::Measurement>;

ResultSet results_of(const Call& call, const store::Measurement& measurement) {
  const Commit commit{.id = measurement.commit, .depth = measurement.position - 1};
  return store::load_results(call.database, call.scope(), {&commit, 1}).front();
}

/// At least those between the two commits.
std::shared_ptr<const FoundChanges> changes_around(const Call& call, const Pair& pair) {
  return changes_from(call, pair.previous.position < pair.current.position ? pair.previous : pair.current);
}

/// The overview lists such steps, so a comparison that passes over them must say why.
void note_unmatched_steps(const Call& call, const Pair& pair, Report& report) {
  const auto found = changes_around(call, pair);
  const auto steps = std::ranges::count_if(found->changes, [&](const Change& change) {
    return change.kind == ChangeKind::step && change.commit.current == pair.current.commit;
  });
  if (steps == 0) return;
  report.notes.push_back(
      fmt::format("The history has a step here in {}, which these paired rounds did not find. The machine "
                  "may have changed, "
                  "and not the code.",
                  counted(static_cast<std::size_t>(steps), "benchmark")));
}

/// Rounds that compared these very commits are better evidence than any history.
std::optional<Report> measured_comparison(const Call& call, const Pair& pair) {
  if (pair.current.run == 0 || pair.current.previous != pair.previous.commit) return std::nullopt;
  auto report = store::load_report(call.database, call.repository.id, pair.current.run);
  // A commit that has only been a previous side has the run of the commit after it.
  if (!report || report->revision.current.commit != pair.current.commit) return std::nullopt;
  // Where suites are recorded one by one, the run is only the last one's.
  const bool is_whole = report->rows.size() >= results_of(call, pair.current).benchmarks.size();
  // An ancestor's value stands in for a benchmark that failed, and is not that commit's own.
  const bool has_own_values = base_commits(*report) == std::vector{pair.previous.commit};
  return is_whole && has_own_values && std::ranges::count(report->rows, Basis::paired, &Row::basis) > 0
             ? report
             : std::nullopt;
}

/// `history` ends at the previous commit.
std::set<BenchmarkId> sampled_differently(const Call& call, const Pair& pair, const History& history) {
  std::map<BenchmarkId, Sampling> before;
  for (const Series& series : history.series)
    before[series.id] = series.sampling_at(history.commits.size() - 1);
  const History now = store::load_history(call.database, call.scope(), pair.current.commit, 1,
                                          [&](const BenchmarkId& id) { return before.contains(id); });
  std::set<BenchmarkId> differing;
  for (const Series& series : now.series) {
    if (series.sampling_at(0) != before.at(series.id)) differing.insert(series.id);
  }
  return differing;
}

Report judged_comparison(const Call& call, const Pair& pair) {
  const store::HistoryScope scope = call.scope();
  Report report{.testbed = pair.current.testbed};
  Sides<Observations> sides;
  for (const Side side : both_sides) {
    report.revision[side] = {pair[side].commit, pair[side].subject};
    sides[side].add(results_of(call, pair[side]));
  }
  const History history =
      store::load_history(call.database, scope, pair.previous.commit, judged_history_length,
                          [](const BenchmarkId& /*id*/) { return true; });
  const Policy policy = policy_of(call);
  std::vector<Draft> drafts = weigh_unpaired(sides, history, policy);
  const auto found = changes_around(call, pair);
  if (const auto from = found->place_of(pair.previous), to = found->place_of(pair.current); from && to)
    weigh_in_hindsight(drafts, found->changes, {*from, *to});
  const bool testbed_changed = pair.current.testbed.starts_epoch_after(pair.previous.testbed);
  const std::set<BenchmarkId> resampled = sampled_differently(call, pair, history);
  if (testbed_changed || !resampled.empty()) {
    report.notes.push_back(
        fmt::format("{} differs between these two, so no difference there can be put down to the code.",
                    testbed_changed ? "The device, its driver, the toolkit or a library"
                                    : "The sampling of some benchmarks"));
  }
  for (Draft& draft : drafts) {
    if (!testbed_changed && !resampled.contains(draft.id)) continue;
    draft.evidence.objection = Reason::conditions_differ;
    draft.evidence.is_beyond_noise = false;
  }
  report.rows = finish_rows(std::move(drafts));
  conclude(report, policy);
  return report;
}

}  // namespace

http::Response list_testbeds(const Call& call) {
  OrderedJson list = OrderedJson::array();
  for (const std::string& name : store::list_testbeds(call.database, call.repository.id)) {
    const auto latest = store::list_measurements(call.database, {call.repository.id, name}, {1});
    OrderedJson& fields =
        list.emplace_back(testbed_fields(latest.empty() ? Testbed{name} : latest.front().testbed));
    fields["latest"] = latest.empty() ? OrderedJson() : measurement_fields(latest.front());
  }
  return http::json_response({{"testbeds", list}});
}

http::Response list_commits(const Call& call) {
  const store::Page page = call.page(50, 500);
  OrderedJson list = OrderedJson::array();
  for (const store::Measurement& commit : store::list_measurements(call.database, call.scope(), page))
    list.push_back(measurement_fields(commit));
  return page_of("commits", std::move(list), page.most - 1, "position");
}

http::Response get_commit(const Call& call) {
  const store::Measurement commit = call.measurement("commit", call.name);
  // Most commits have no regression, and need no records read.
  std::optional<Blame> blame;
  OrderedJson list = OrderedJson::array();
  store::visit_cells(call.database, call.scope(), {&commit, 1},
                     store::list_benchmarks(call.database, call.repository.id),
                     [&](const store::Benchmark& benchmark, std::span<const store::Cell> cells) {
                       if (cells.empty()) return;
                       OrderedJson& fields = list.emplace_back(benchmark_fields(benchmark));
                       fields["value"] = cells.front().value;
                       fields.update(outcome_fields(cells.front().outcome));
                       if (cells.front().outcome.verdict != Verdict::regressed) return;
                       if (!blame) blame.emplace(call);
                       if (const auto culprits = blame->culprits(benchmark, commit); !culprits.empty())
                         fields["culprits"] = culprits;
                     });
  if (call.wants_csv())
    return csv_response("commit", list,
                        {"suite", "name", "metric", "unit", "value", "ratio", "interval", "verdict"});
  OrderedJson document = measurement_fields(commit);
  document["testbed"] = testbed_fields(commit.testbed);
  document["benchmarks"] = std::move(list);
  return http::json_response(document);
}

http::Response compare_commits(const Call& call) {
  Pair pair;
  for (const Side side : both_sides) {
    const std::string parameter(name_of(side));
    pair[side] = call.measurement(parameter, call.request.parameter(parameter).value_or(""));
  }
  auto measured = measured_comparison(call, pair);
  if (measured) note_unmatched_steps(call, pair, *measured);
  return report_response(call, measured ? *measured : judged_comparison(call, pair));
}

}  // namespace benchgate::api
