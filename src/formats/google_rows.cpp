#include "formats/google_rows.hpp"

#include <set>

#include <fmt/core.h>

#include "model/error.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

/// A benchmark may really be called "running_mean"; a summary follows its benchmark or leads its siblings.
void identify_by_suffix(GoogleRow& row, const std::set<std::string>& earlier, const std::string& next) {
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

}  // namespace

Results gather_google_rows(std::vector<GoogleRow> rows) {
  std::set<std::string> seen;
  std::set<std::string> repeated;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    GoogleRow& row = rows[i];
    if (!row.kind_is_known)
      identify_by_suffix(row, seen, i + 1 < rows.size() ? rows[i + 1].result.id.name : "");
    if (!row.aggregate.empty()) seen.insert(row.result.id.name);
    if (row.aggregate.empty()) repeated.insert(row.result.id.name);
    // Without a second row, "sort_min" beside "sort" is a benchmark of its own.
    if (row.aggregate.empty() && i > 0 && rows[i - 1].result.id.name == row.result.id.name)
      seen.insert(row.result.id.name);
  }

  Results results;
  std::map<std::string, std::size_t> summarised;
  for (GoogleRow& row : rows) {
    Result& result = row.result;
    if (row.aggregate.empty()) {
      if (result.status == Status::ok) result.samples = {result.value};
      results.push_back(std::move(result));
    } else if (!repeated.contains(result.id.name)) {
      const auto place = summarised.find(result.id.name);
      if (place == summarised.end() && (row.aggregate == "mean" || row.aggregate == "median")) {
        summarised[result.id.name] = results.size();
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
