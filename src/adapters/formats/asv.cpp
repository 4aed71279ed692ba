#include <algorithm>

#include <fmt/format.h>

#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// The units are in another file, but a benchmark's name tells its kind.
std::string asv_unit(std::string_view name) {
  const std::string function = lower_case(name.substr(name.rfind('.') + 1));
  if (function.starts_with("time")) return "s";
  return function.starts_with("mem") || function.starts_with("peakmem") ? "bytes" : "";
}

/// As asv shows it. The last parameter varies fastest.
std::string case_name(std::string_view name, const std::vector<std::vector<JsonView>>& parameters,
                      std::size_t index) {
  std::vector<std::string> values(parameters.size());
  for (std::size_t i = parameters.size(); i-- > 0; index /= parameters[i].size())
    values[i] = parameters[i][index % parameters[i].size()].text();
  return values.empty() ? std::string(name) : fmt::format("{}({})", name, fmt::join(values, ", "));
}

void add_asv_cases(std::string_view name, JsonView values, JsonView parameter_lists, JsonView samples,
                   Results& results) {
  std::vector<std::vector<JsonView>> parameters;
  std::size_t count = 1;
  for (const JsonView list : parameter_lists.items()) {
    count *= parameters.emplace_back(list.items()).size();
    check_benchmark_count(results.size() + count);
  }
  const std::vector<JsonView> figures = values.is_list() ? values.items() : std::vector(count, values);
  if (figures.size() != count)
    throw InputError(printable(name) + " does not have one result for each combination of its parameters");
  const std::vector<JsonView> sample_lists = samples.items();
  for (std::size_t i = 0; i < count; ++i) {
    const std::string own = case_name(name, parameters, i);
    Result& result = results.emplace_back(
        figures[i].is("NaN")  ? not_measured(own, Status::skipped, "asv skipped it")
        : figures[i].number() ? measured(own, figures[i].number(), asv_unit(name))
                              : not_measured(own, Status::failed, "asv says that it failed"));
    if (i < sample_lists.size() && result.status == Status::ok) result.samples = sample_lists[i].numbers();
  }
}

ResultSet read_asv(JsonView document, const ReadOptions& /*options*/) {
  const std::vector<JsonView> columns = document["result_columns"].items();
  ResultSet results;
  for (const auto& [name, entry] : document["results"].members()) {
    // Version 2 has a list of columns. Version 1 has an object, or the bare value.
    const auto field = [&, &fields = entry](std::string_view title) {
      const auto column = std::ranges::find_if(columns, [&](JsonView one) { return one.is(title); });
      return columns.empty() ? fields[title] : fields.at(static_cast<std::size_t>(column - columns.begin()));
    };
    add_asv_cases(name, columns.empty() && !entry.is_object() ? entry : field("result"), field("params"),
                  field("samples"), results.benchmarks);
  }
  return results;
}

}  // namespace

ResultFormat asv_format() {
  const auto fits = [](JsonView root) { return root["commit_hash"].exists() && root["results"].is_object(); };
  return {.json = {{fits, read_asv}}};
}

}  // namespace benchgate
