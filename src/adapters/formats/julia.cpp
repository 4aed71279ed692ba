#include <fmt/core.h>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

/// BenchmarkTools writes a value as a pair of its type and its fields. A JSON library writes only the fields.
std::pair<std::string, JsonView> type_and_fields(JsonView value) {
  if (value.is_object()) {
    const bool is_timed = value["times"].is_list() || value["time"].exists();
    return {value["data"].is_object() ? "BenchmarkGroup" : is_timed ? "Trial" : "", value};
  }
  // Older versions give the module too.
  const std::string type = value.at(0).text();
  return {type.substr(type.rfind('.') + 1), value.at(1)};
}

void add_julia_value(JsonView value, const std::string& name, const std::string& scope, Results& results) {
  const auto [type, fields] = type_and_fields(value);
  if (name.size() > limits::name_bytes)
    throw InputError(fmt::format("a name is longer than the limit of {} bytes", limits::name_bytes));
  if (type == "BenchmarkGroup") {
    for (const auto& [key, child] : fields["data"].members()) {
      add_julia_value(child, (name.empty() ? "" : name + '/') + std::string(key), scope, results);
    }
    return;
  }
  if (type != "Trial" && type != "TrialEstimate") {
    throw InputError((name.empty() ? "its top level" : printable(name)) +
                     " is not a trial or an estimate; save median(results) or the results themselves");
  }
  std::vector<double> times = fields["times"].numbers();
  Result result = measured(name.empty() ? "benchmark" : name,
                           times.empty() ? fields["time"].number() : stats::median(times), "ns");
  result.samples = std::move(times);
  result.scope = scope;
  for (const char* counter : {"memory", "allocs", "gctime"}) {
    if (const auto figure = fields[counter].number()) result.counters[counter] = *figure;
  }
  results.push_back(std::move(result));
  check_benchmark_count(results.size());
}

ResultSet read_julia_values(std::span<const JsonView> values) {
  ResultSet results;
  for (std::size_t i = 0; i < values.size(); ++i)
    add_julia_value(values[i], "", std::to_string(i + 1), results.benchmarks);
  // A group has no order to number them by.
  refuse_namesakes(results.benchmarks,
                   "their keys read alike once they are joined with slashes, so rename one");
  return results;
}

ResultSet read_julia(JsonView document, const ReadOptions& /*options*/) {
  return read_julia_values(document.at(1).items());
}

ResultSet read_julia_group(JsonView document, const ReadOptions& /*options*/) {
  return document.at(0).is_list() ? read_julia_values(document.items()) : read_julia_values({&document, 1});
}

ResultSet read_pkgbenchmark(JsonView document, const ReadOptions& options) {
  const std::string saved = document["benchmarkgroup"].text();
  std::string_view rest = saved;
  try {
    return read_julia(JsonDocument(saved, rest).root(), options);
  } catch (const InputError& error) {
    throw InputError(std::string("its benchmarkgroup: ") + error.what());
  }
}

bool looks_like_julia_group(JsonView root) {
  const auto is_pair = [](JsonView value) { return value.at(0).text().ends_with("BenchmarkGroup"); };
  return is_pair(root) || is_pair(root.at(0)) || (root["data"].is_object() && root["tags"].is_list());
}

}  // namespace

ResultFormat julia_format() {
  return {.json = {{[](JsonView root) { return root.at(0)["Julia"].exists(); }, read_julia},
                   {[](JsonView root) { return root["benchmarkgroup"].exists(); }, read_pkgbenchmark},
                   {looks_like_julia_group, read_julia_group}}};
}

}  // namespace benchgate
