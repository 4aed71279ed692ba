#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "api/blame.hpp"
#include "api/change_search.hpp"
#include "api/routes.hpp"
#include "core/model/json_fields.hpp"
#include "core/util/text.hpp"
#include "reporting/render/changes_report.hpp"
#include "reporting/store/series.hpp"

namespace benchgate::api {
namespace {

constexpr std::size_t trend_length = 30;

store::Benchmark chosen_benchmark(const Call& call) {
  const auto name = call.request.parameter("name");
  if (!name) throw http::Refusal(400, "name is required");
  auto matches = store::list_benchmarks(call.database, call.repository.id, name);
  std::erase_if(matches, [&](const store::Benchmark& one) {
    return call.request.parameter("suite").value_or(one.id.suite) != one.id.suite ||
           call.request.parameter("metric").value_or(one.id.metric) != one.id.metric ||
           call.request.parameter("unit").value_or(one.metric.unit()) != one.metric.unit();
  });
  if (matches.empty()) throw http::Refusal(404, "the default branch has no results for this benchmark");
  if (matches.front().id != matches.back().id)
    throw http::Refusal(400, "several benchmarks have this name; add suite or metric");
  // After a change of unit, the one that this testbed has used last.
  return *std::ranges::max_element(matches, {}, [&](const store::Benchmark& one) {
    const auto latest = store::load_points(call.database, call.scope(), one.row, {1});
    return latest.empty() ? 0 : latest.front().measurement.position;
  });
}

std::vector<Change> changes_among(const Call& call, const store::Benchmark& benchmark,
                                  std::span<const store::Point> points) {
  if (points.empty()) return {};
  FoundChanges found = changes_since(call, points.front().measurement.position, {&benchmark, 1});
  std::erase_if(found.changes, [&](const Change& change) {
    return found.commits[change.position.current].position > points.back().measurement.position;
  });
  return found.changes.empty() ? found.changes : Blame(call).narrowed(found.changes);
}

/// Four digits are plenty for a sparkline, and a quarter of the bytes.
OrderedJson trend_of(std::span<const store::Cell> cells) {
  OrderedJson trend = OrderedJson::array();
  for (const store::Cell& cell : cells)
    trend.push_back(parse_number(fmt::format("{:.4g}", cell.value)).value_or(0));
  return trend;
}

}  // namespace

http::Response list_benchmarks(const Call& call) {
  const store::Page page = call.page(1000, 5000);
  const store::HistoryScope scope = call.scope();
  const auto recent = store::latest_measurements(call.database, scope, trend_length);
  OrderedJson list = OrderedJson::array();
  store::visit_cells(
      call.database, scope, recent, store::search_benchmarks(call.database, call.repository.id, page),
      [&](const store::Benchmark& benchmark, std::span<const store::Cell> cells) {
        list.push_back(benchmark_fields(benchmark));
        list.back().update({{"id", benchmark.row},
                            {"value", cells.empty() ? OrderedJson() : OrderedJson(cells.back().value)},
                            {"trend", trend_of(cells)}});
      });
  if (!call.wants_csv()) return page_of("benchmarks", std::move(list), page.most - 1);
  if (list.size() == page.most) list.erase(page.most - 1);
  return csv_response("benchmarks", list, {"suite", "name", "metric", "unit", "better", "value"});
}

http::Response get_history(const Call& call) {
  const store::Page page = call.page(500, 10'000);
  const bool as_csv = call.wants_csv();
  const store::Benchmark benchmark = chosen_benchmark(call);
  const store::HistoryScope scope = call.scope();
  auto points = store::load_points(call.database, scope, benchmark.row, page);
  const bool has_more = points.size() == page.most;
  if (has_more) points.erase(points.begin());
  History history;
  for (const store::Point& point : points)
    history.add_commit(point.measurement.commit, point.measurement.testbed);

  OrderedJson list = OrderedJson::array();
  for (std::size_t i = 0; i < points.size(); ++i) {
    OrderedJson& point = list.emplace_back(measurement_fields(points[i].measurement));
    point["value"] = points[i].value;
    point.update(outcome_fields(points[i].outcome));
    point["testbed_changed"] = std::ranges::binary_search(history.epoch_starts, i);
    if (const auto libraries = history.new_libraries.find(history.commits[i]);
        libraries != history.new_libraries.end())
      point["new_libraries"] = libraries->second;
    if (point["testbed_changed"] == true) point["testbed"] = testbed_fields(points[i].measurement.testbed);
    if (i > 0 && points[i].sampling != points[i - 1].sampling)
      point["new_sampling"] = name_of(points[i].sampling);
  }
  if (as_csv)
    return csv_response("history", list,
                        {"commit", "committed_at", "subject", "value", "ratio", "interval", "verdict"});
  OrderedJson document = benchmark_fields(benchmark);
  document["testbed"] = scope.testbed;
  document["next"] = has_more ? OrderedJson(points.front().measurement.position) : OrderedJson();
  document["points"] = std::move(list);
  document["changes"] = changes_fields(changes_among(call, benchmark, points));
  return http::json_response(document);
}

}  // namespace benchgate::api
