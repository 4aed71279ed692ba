#include "formats/data_js.hpp"

#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/readers.hpp"
#include "formats/text_input.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "model/units.hpp"

namespace benchgate {
namespace {

Better direction_for(const std::string& tool, const std::string& unit) {
  if (tool == "customBiggerIsBetter") return Better::higher;
  if (tool == "customSmallerIsBetter") return Better::lower;
  return direction_of(unit).value_or(Better::lower);
}

class HistoryBuilder {
 public:
  void add_entry(const Json& entry) {
    const std::string id = text_member(member(entry, "commit"), "id");
    if (id.empty() || !member(entry, "benches").is_array()) {
      throw InputError(R"(it needs a commit with an "id", and a "benches" list)");
    }
    const auto [place, is_new] = commit_places_.try_emplace(id, history_.commits.size());
    if (is_new) history_.commits.push_back(id);
    const std::string tool = text_member(entry, "tool");
    for (const Json& bench : entry["benches"]) {
      const auto value = number_member(bench, "value");
      const std::string unit = text_member(bench, "unit");
      // For a Go line with several metrics, the action leaves the later ones in the unit.
      Result result{.id = {.name = text_member(bench, "name")},
                    .unit = std::string(trim(unit.substr(0, unit.find('\t')))),
                    .value = value.value_or(0)};
      if (!value || result.id.name.empty()) continue;
      normalise_unit(result);
      record(result, tool, place->second);
    }
  }

  History finish() {
    for (Series& series : history_.series) series.values.resize(history_.commits.size(), std::nan(""));
    return std::move(history_);
  }

 private:
  void record(const Result& result, const std::string& tool, std::size_t commit) {
    const auto [place, is_new] = series_places_.try_emplace(result.id, history_.series.size());
    if (is_new) history_.series.push_back({result.id, result.unit, direction_for(tool, result.unit)});
    Series& series = history_.series[place->second];
    if (series.unit != result.unit) {
      // The newest unit wins; values that cannot be converted to it drop out.
      const double factor = conversion_factor(series.unit, result.unit).value_or(std::nan(""));
      for (double& value : series.values) value *= factor;
      series.unit = result.unit;
      series.better = direction_for(tool, result.unit);
    }
    if (series.values.size() <= commit) series.values.resize(commit + 1, std::nan(""));
    series.values[commit] = result.value;
  }

  History history_;
  std::map<std::string, std::size_t> commit_places_;
  std::map<BenchmarkId, std::size_t> series_places_;
};

std::map<std::string, History> read_sets(std::string text) {
  constexpr const char* expected = R"(not a history: expected window.BENCHMARK_DATA = {"entries": ...})";
  const auto start = text.find('{');
  if (start == std::string::npos) throw InputError(expected);
  std::replace_if(
      text.begin(), text.begin() + static_cast<std::ptrdiff_t>(start), [](char c) { return c != '\n'; }, ' ');
  std::string_view rest = text;
  const Json document = take_json(rest);
  if (!member(document, "entries").is_object()) throw InputError(expected);

  std::map<std::string, History> sets;
  for (const auto& [name, entries] : document["entries"].items()) {
    HistoryBuilder builder;
    std::size_t position = 0;
    try {
      for (const Json& entry : entries) {
        ++position;
        builder.add_entry(entry);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format(R"(entry {} of "{}": {})", position, printable(name), error.what()));
    }
    sets[name] = builder.finish();
  }
  return sets;
}

}  // namespace

std::map<std::string, History> read_data_js(std::string bytes, const std::string& source) {
  try {
    return read_sets(decode_text(std::move(bytes)));
  } catch (const InputError& error) {
    throw InputError(printable(source) + ": " + error.what());
  }
}

}  // namespace benchgate
