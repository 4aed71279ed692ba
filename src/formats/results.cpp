#include "formats/results.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/readers.hpp"
#include "formats/text_input.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "stats/robust.hpp"

namespace benchgate {
namespace {

ResultSet read_document(const Json& document, std::optional<Tool> tool) {
  if (!tool && document.is_array()) return read_value_list(document, std::nullopt);
  switch (tool.value_or(document.contains("schema") ? Tool::benchgate : Tool::googlecpp)) {
    case Tool::custom_smaller:
      return read_value_list(document, Better::lower);
    case Tool::custom_bigger:
      return read_value_list(document, Better::higher);
    case Tool::benchgate:
      return read_benchgate_results(document);
    case Tool::googlecpp:
      break;
  }
  return read_google_benchmark(document);
}

void add_repetition(Result& first, const Result& repeat) {
  if (first.unit != repeat.unit) {
    throw InputError(fmt::format("{} appears twice, in {} and in {}", printable(first.id.name),
                                 printable(first.unit), printable(repeat.unit)));
  }
  if (first.status != Status::ok || repeat.status != Status::ok) {
    if (repeat.status == Status::failed || first.status == Status::skipped) first = repeat;
    return;
  }
  if (first.samples.empty()) first.samples.push_back(first.value);
  if (repeat.samples.empty()) first.samples.push_back(repeat.value);
  first.samples.insert(first.samples.end(), repeat.samples.begin(), repeat.samples.end());
}

/// Rows with one id are repetitions of one benchmark.
void merge_repeats(std::vector<Result>& results) {
  std::map<BenchmarkId, std::size_t> places;
  std::vector<Result> merged;
  std::vector<bool> repeated;
  for (Result& result : results) {
    const auto [place, is_first] = places.try_emplace(result.id, merged.size());
    if (is_first) {
      merged.push_back(std::move(result));
      repeated.push_back(false);
    } else {
      add_repetition(merged[place->second], result);
      repeated[place->second] = true;
    }
  }
  for (std::size_t i = 0; i < merged.size(); ++i) {
    if (repeated[i] && !merged[i].samples.empty()) merged[i].value = stats::median(merged[i].samples);
  }
  results = std::move(merged);
}

void check_limits(const ResultSet& results) {
  if (results.benchmarks.empty()) throw InputError("it holds no benchmarks");
  if (results.benchmarks.size() > limits::benchmarks) {
    throw InputError(fmt::format("it holds {} benchmarks; the limit is {}", results.benchmarks.size(),
                                 limits::benchmarks));
  }
  for (const Result& result : results.benchmarks) {
    if (result.id.name.size() <= limits::name_bytes) continue;
    throw InputError(fmt::format("the name {} is longer than the limit of {} bytes",
                                 printable(abbreviate(result.id.name, 60)), limits::name_bytes));
  }
}

}  // namespace

void normalise_unit(Result& result) {
  const auto scale = nanoseconds_per(result.unit);
  if (!scale) {
    result.id.metric = "value";
    return;
  }
  result.unit = "ns";
  result.value *= *scale;
  for (double& sample : result.samples) sample *= *scale;
  if (result.deviation) *result.deviation *= *scale;
  if (!std::isfinite(result.value))
    throw InputError(printable(result.id.name) + " has a time that is too large");
}

ResultSet read_results(std::string bytes, const std::string& source, std::optional<Tool> tool) {
  try {
    std::string text = decode_text(std::move(bytes));
    if (text.find('\x1b') != std::string::npos) text = strip_colours(text);
    if (trim(text).empty()) throw InputError("it is empty");
    if (!holds_json(text)) {
      throw InputError("it holds no JSON results; for Google Benchmark, use --benchmark_out=FILE");
    }
    ResultSet results = read_document(embedded_json(text), tool);
    merge_repeats(results.benchmarks);
    check_limits(results);
    return results;
  } catch (const InputError& error) {
    throw InputError(printable(source) + ": " + error.what());
  }
}

Tool parse_tool(std::string_view name) {
  if (const auto tool = enum_named<Tool>(name)) return *tool;
  throw InputError(unknown_choice("tool", name, names_of(Tool{})));
}

}  // namespace benchgate
