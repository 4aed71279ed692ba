#include "adapters/formats/action_entry.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "adapters/formats/google_rows.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/normalise.hpp"
#include "core/model/json_fields.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "core/util/timestamp.hpp"

namespace benchgate {
namespace {

Better direction_for(const std::string& tool, const std::string& unit) {
  return stated_direction({.tool = enum_named<Tool>(tool)})
      .value_or(direction_of(unit).value_or(Better::lower));
}

/// For a Go line with several metrics, the action leaves the later ones in the unit.
std::string first_unit(const std::string& unit) {
  return std::string(trim(unit.substr(0, unit.find('\t'))));
}

/// "metric" and "better" are benchgate's additions, which charts ignore.
Result read_bench(JsonView bench, const std::string& tool) {
  Result result = measured(bench["name"].text(), bench["value"].number(), first_unit(bench["unit"].text()));
  result.metric.better =
      enum_named<Better>(bench["better"].text()).value_or(direction_for(tool, result.metric.unit()));
  const std::string metric = bench["metric"].text();
  if (!metric.empty() && result.id.name.ends_with(" - " + metric)) {
    result.id.name.resize(result.id.name.size() - metric.size() - 3);
    result.id.metric = metric;
  }
  normalise_unit(result);
  return result;
}

Results read_benches(JsonView benches, const std::string& tool) {
  Results results;
  for (const JsonView bench : benches.items()) {
    Result result = read_bench(bench, tool);
    if (result.status == Status::ok && std::isfinite(result.value) && !trim(result.id.name).empty())
      results.push_back(std::move(result));
  }
  if (tool == "googlecpp") {
    // The action stores every repetition and every summary as a benchmark.
    std::vector<GoogleRow> rows(results.size());
    std::ranges::transform(results, rows.begin(),
                           [](Result& result) { return GoogleRow{std::move(result)}; });
    results = gather_google_rows(std::move(rows));
  } else if (tool != "go") {
    // Only those two tools repeat a benchmark.
    number_namesakes(results);
  }
  // One name in two units cannot be one series, and the action compares with the first.
  std::map<BenchmarkId, std::string> units;
  std::erase_if(results, [&](const Result& result) {
    return units.try_emplace(result.id, result.metric.unit()).first->second != result.metric.unit();
  });
  return results.empty() ? results : normalise_results(std::move(results), {});
}

std::map<std::string, std::string> units_as_written(const ActionEntry& entry) {
  std::map<std::string, std::string> units;
  const Json written = parse_json(entry.json);
  for (const Json& bench : member(written, "benches"))
    units[text_member(bench, "name")] = first_unit(text_member(bench, "unit"));
  return units;
}

OrderedJson bench_fields(const Result& result, const std::string& tool,
                         const std::map<std::string, std::string>& units) {
  const bool is_main = result.id.metric == (nanoseconds_per(result.metric.unit()) ? "time" : "value");
  const std::string name = is_main ? result.id.name : result.id.name + " - " + result.id.metric;
  const auto earlier = units.find(name);
  const auto factor =
      earlier == units.end() ? std::nullopt : conversion_factor(earlier->second, result.metric.unit());
  const std::string& unit = factor ? earlier->second : result.metric.unit();
  OrderedJson bench{{"name", name}, {"value", result.value / factor.value_or(1)}, {"unit", unit}};
  if (result.deviation) bench["range"] = fmt::format("± {:.6g}", *result.deviation / factor.value_or(1));
  if (!is_main) bench["metric"] = result.id.metric;
  if (result.metric.better != direction_for(tool, unit)) bench["better"] = name_of(result.metric.better);
  return bench;
}

}  // namespace

std::int64_t read_milliseconds(JsonView date) {
  return static_cast<std::int64_t>(std::clamp(date.number().value_or(0), 0.0, 1e15));
}

ActionEntry read_action_entry(JsonView entry) {
  const JsonView commit = entry["commit"];
  if (commit["id"].text().empty() || !entry["benches"].is_list())
    throw InputError(R"(it needs a commit with an "id", and a "benches" list)");
  const std::string message = commit["message"].text();
  const std::int64_t date = read_milliseconds(entry["date"]);
  const JsonView testbed = entry["testbed"];
  return {.commit = {.id = commit["id"].text(),
                     .subject = abbreviate(printable(message.substr(0, message.find('\n'))), 500),
                     .committed_at = parse_timestamp(commit["timestamp"].text()).value_or(date / 1000)},
          .date = date,
          .tool = entry["tool"].text(),
          .results = {read_benches(entry["benches"], entry["tool"].text()), read_testbed(testbed)},
          .json = entry.dump()};
}

ActionEntry parse_action_entry(std::string_view json) {
  std::string_view rest = json;
  return read_action_entry(JsonDocument(json, rest).root());
}

void write_action_entry(ActionEntry& entry, const ActionEntry* earlier, const std::string& repository_url) {
  if (entry.tool.empty()) entry.tool = earlier != nullptr ? earlier->tool : name_of(Tool::custom_smaller);
  const Commit& commit = entry.commit;
  // The chart's tooltip reads the committer's username.
  const OrderedJson person{{"name", commit.committer}, {"username", commit.committer}};
  OrderedJson fields{{"commit",
                      {{"committer", person},
                       {"id", commit.id},
                       {"message", commit.subject},
                       {"timestamp", timestamp(commit.committed_at)},
                       {"url", repository_url.empty() ? "" : repository_url + "/commit/" + commit.id}}},
                     {"date", entry.date},
                     {"tool", entry.tool}};
  if (entry.results.testbed != Testbed{}) fields["testbed"] = testbed_fields(entry.results.testbed);
  const auto units = earlier != nullptr ? units_as_written(*earlier) : std::map<std::string, std::string>{};
  OrderedJson& benches = fields["benches"] = OrderedJson::array();
  for (const Result& result : entry.results.benchmarks)
    benches.push_back(bench_fields(result, entry.tool, units));
  entry.json = dump_compact(fields);
}

}  // namespace benchgate
