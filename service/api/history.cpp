#include "store/history.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "api/routes.hpp"
#include "judge/changes.hpp"
#include "model/json_fields.hpp"
#include "render/changes_report.hpp"

namespace benchgate::api {
namespace {

OrderedJson benchmark_fields(const store::Benchmark& benchmark) {
  OrderedJson fields = id_fields(benchmark.id);
  fields.update({{"unit", benchmark.unit}, {"better", name_of(benchmark.better)}});
  return fields;
}

store::Benchmark chosen_benchmark(const Call& call) {
  const auto name = call.request.parameter("name");
  if (!name) throw http::Refusal(400, "name is required");
  auto matches = store::list_benchmarks(call.database, call.repository.id, name);
  std::erase_if(matches, [&](const store::Benchmark& one) {
    return call.request.parameter("suite").value_or(one.id.suite) != one.id.suite ||
           call.request.parameter("metric").value_or(one.id.metric) != one.id.metric;
  });
  if (matches.empty()) throw http::Refusal(404, "the default branch has no results for this benchmark");
  if (matches.front().id != matches.back().id)
    throw http::Refusal(400, "several benchmarks have this name; add suite or metric");
  // After a change of unit, the latest one.
  return matches.back();
}

std::string chosen_testbed(const Call& call) {
  const auto testbeds = store::list_testbeds(call.database, call.repository.id);
  std::string name = call.request.parameter("testbed").value_or(testbeds.at(0));
  if (std::ranges::find(testbeds, name) == testbeds.end()) throw http::Refusal(404, "no such testbed");
  return name;
}

History history_of(const store::Benchmark& benchmark, const std::vector<store::Point>& points) {
  History history{.series = {{benchmark.id, benchmark.unit, benchmark.better}}};
  for (std::size_t i = 0; i < points.size(); ++i) {
    history.commits.push_back(points[i].commit);
    history.series.front().values.push_back(points[i].value);
    if (i > 0 && points[i].testbed.starts_epoch_after(points[i - 1].testbed))
      history.epoch_starts.push_back(i);
  }
  return history;
}

}  // namespace

http::Response list_benchmarks(const Call& call) {
  OrderedJson benchmarks = OrderedJson::array();
  for (const store::Benchmark& benchmark : store::list_benchmarks(call.database, call.repository.id)) {
    benchmarks.push_back(benchmark_fields(benchmark));
  }
  return http::json_response({{"benchmarks", benchmarks}});
}

http::Response get_history(const Call& call) {
  const std::size_t limit = call.limit(500, 10'000);
  const store::Benchmark benchmark = chosen_benchmark(call);
  const std::string testbed = chosen_testbed(call);
  const auto points = store::load_points(call.database, {call.repository.id, testbed}, benchmark.row, limit);
  const History history = history_of(benchmark, points);

  OrderedJson document = benchmark_fields(benchmark);
  document["testbed"] = testbed;
  OrderedJson list = OrderedJson::array();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const store::Point& point = points[i];
    list.push_back({{"commit", point.commit},
                    {"subject", point.subject},
                    {"committed_at", timestamp(point.committed_at)},
                    {"value", point.value},
                    {"ratio", number_or_null(point.ratio)},
                    {"verdict", point.verdict ? OrderedJson(name_of(*point.verdict)) : OrderedJson()},
                    {"run", id_or_null(point.run)},
                    {"testbed_changed", std::ranges::binary_search(history.epoch_starts, i)}});
  }
  document["points"] = std::move(list);
  document["changes"] = changes_fields(find_changes(history, {}));
  return http::json_response(document);
}

}  // namespace benchgate::api
