#include "adapters/formats/google_rows.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/steady_names.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

using Names = std::unordered_set<std::string>;

/// A benchmark may really be called "running_mean"; a summary follows its benchmark or leads its siblings.
void identify_by_suffix(GoogleRow& row, const Names& earlier, const std::string& next) {
  std::string& name = row.result.id.name;
  const auto underscore = name.rfind('_');
  if (underscore == std::string::npos) return;
  const std::string stem = name.substr(0, underscore);
  const std::string suffix = name.substr(underscore + 1);
  const bool is_statistic = suffix == "mean" || suffix == "median" || suffix == "stddev" || suffix == "cv" ||
                            suffix == "min" || suffix == "max";
  const bool in_company = earlier.contains(stem) || next == stem + "_median" || next == stem + "_stddev";
  if (suffix != "BigO" && suffix != "RMS" && !(is_statistic && in_company)) return;
  row.aggregate = suffix;
  name = stem;
}

/// A statistic of the user's own, such as "p90", follows the usual ones and has their count of iterations.
void identify_own_statistic(GoogleRow& row, const GoogleRow& before, const std::string& next) {
  std::string& name = row.result.id.name;
  const std::string& stem = before.result.id.name;
  if (before.aggregate.empty() || !name.starts_with(stem + '_') || next == name) return;
  if (stem.find("/repeats:") == std::string::npos &&
      (row.iterations == 0 || row.iterations != before.iterations))
    return;
  row.aggregate = name.substr(stem.size() + 1);
  name = stem;
}

void identify_summaries(std::vector<GoogleRow>& rows) {
  Names seen;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    GoogleRow& row = rows[i];
    if (row.kind_is_known) continue;
    const std::string& next = i + 1 < rows.size() ? rows[i + 1].result.id.name : "";
    identify_by_suffix(row, seen, next);
    if (i > 0 && row.aggregate.empty()) identify_own_statistic(row, rows[i - 1], next);
    // Without a second row, "sort_min" beside "sort" is a benchmark of its own.
    if (!row.aggregate.empty() || (i > 0 && rows[i - 1].result.id.name == row.result.id.name))
      seen.insert(row.result.id.name);
  }
}

/// Repetitions always end in summaries, so a name that comes again without them, or after them, is another
/// benchmark. Only failed repetitions have none. Equal parameters show one case that overlapping ranges list
/// twice.
void index_by_order(const std::vector<GoogleRow*>& namesakes) {
  std::size_t last_summary = 0;
  for (std::size_t i = 0; i < namesakes.size(); ++i)
    last_summary = namesakes[i]->aggregate.empty() ? last_summary : i;
  double index = 0;
  for (std::size_t i = 0; i < namesakes.size(); ++i) {
    GoogleRow& row = *namesakes[i];
    if (i > 0) {
      const GoogleRow& before = *namesakes[i - 1];
      const bool both_ran = row.result.status == Status::ok && before.result.status == Status::ok;
      const bool is_same_case = !row.parameters.empty() && row.parameters == before.parameters;
      const bool is_another = before.aggregate.empty()
                                  ? row.aggregate.empty() && both_ran && i > last_summary && !is_same_case
                                  : row.aggregate.empty() || row.aggregate == "mean";
      index = row.run != before.run ? 0 : index + (is_another ? 1 : 0);
    }
    if (!row.index) row.index = {index, 0};
  }
}

/// Interleaving shuffles the rows, so indices give the order where there are any.
void number_google_namesakes(std::vector<GoogleRow>& rows) {
  std::unordered_map<std::string, std::vector<GoogleRow*>> by_name;
  for (GoogleRow& row : rows) by_name[row.result.scope + '\0' + row.result.id.name].push_back(&row);
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() == 1) continue;
    index_by_order(namesakes);
    std::map<std::pair<double, double>, int> ordinals;
    for (const GoogleRow* row : namesakes) ordinals[*row->index];
    for (int ordinal = 0; auto& entry : ordinals) entry.second = ++ordinal;
    for (GoogleRow* row : namesakes) set_ordinal(row->result, ordinals[*row->index]);
  }
}

}  // namespace

Results gather_google_rows(std::vector<GoogleRow> rows) {
  identify_summaries(rows);
  // First, so that the indices number the benchmarks that only an address tells apart.
  for (GoogleRow& row : rows) row.result.id.name = without_addresses(row.result.id.name);
  number_google_namesakes(rows);
  const auto key = [](const Result& result) { return result.scope + '\0' + result.id.name; };
  Names repeated;
  if (std::ranges::any_of(rows, [](const GoogleRow& row) { return !row.aggregate.empty(); })) {
    for (const GoogleRow& row : rows) {
      if (row.aggregate.empty()) repeated.insert(key(row.result));
    }
  }

  Results results;
  results.reserve(rows.size());
  std::map<std::string, std::size_t> summarised;
  for (GoogleRow& row : rows) {
    Result& result = row.result;
    if (row.aggregate.empty()) {
      if (result.status == Status::ok) result.samples = {result.value};
      results.push_back(std::move(result));
    } else if (!repeated.contains(key(result))) {
      const auto place = summarised.find(key(result));
      if (place == summarised.end() && (row.aggregate == "mean" || row.aggregate == "median")) {
        summarised[key(result)] = results.size();
        results.push_back(std::move(result));
      } else if (place != summarised.end() && row.aggregate == "median") {
        results[place->second] = std::move(result);
      } else if (place != summarised.end() && row.aggregate == "stddev" && result.status == Status::ok) {
        results[place->second].deviation = result.value;
      }
    }
  }
  return results;
}

Result google_time(const std::string& name, std::optional<double> real_time, std::optional<double> cpu_time,
                   const std::string& unit) {
  const auto scale = nanoseconds_per(unit.empty() ? "ns" : unit);
  if (!scale)
    throw InputError(fmt::format(R"({} has the unknown time_unit "{}")", printable(name), printable(unit)));
  Result result = real_time ? Result{.id = {.name = name}, .value = *real_time * *scale}
                            : measured(name, real_time, "ns");
  if (cpu_time) result.counters["cpu_time"] = *cpu_time * *scale;
  return result;
}

}  // namespace benchgate
