#include <fmt/core.h>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// "± 12", "+/- 3%" or "12". Anything else is free text, and says nothing about noise.
std::optional<double> stated_deviation(JsonView range, double value) {
  if (range.is_number()) return range.number();
  std::string text = range.text();
  for (const char* sign : {"±", "+/-", "+-"}) text = replace_all(text, sign, "");
  const std::string_view number = trim(text);
  if (!number.ends_with('%')) return parse_number(number);
  const auto percent = parse_number(trim(number.substr(0, number.size() - 1)));
  return percent ? std::optional(value * *percent / 100) : std::nullopt;
}

Result read_entry(JsonView entry, std::size_t position, std::optional<Better> better) {
  const JsonView value = entry["value"];
  Result result = measured(entry["name"].text(), value.number(), entry["unit"].text());
  const auto refuse = [&](std::string_view cause) {
    return InputError(
        fmt::format("entry {} ({}): {}", position, abbreviate(printable(result.id.name), 100), cause));
  };
  if (!better && !direction_of(result.metric.unit())) {
    throw refuse(fmt::format(R"(the unit "{}" does not show which way is better; {})",
                             printable(result.metric.unit()), direction_remedy));
  }
  if (!value.exists()) throw refuse("it has no value");
  if (!value.number() && !value.is_null() && value.text() != "NaN" && value.text() != "Infinity") {
    throw refuse(fmt::format("its value {} is not a number", abbreviate(printable(value.dump()), 100)));
  }
  result.metric.better = better.value_or(result.metric.better);
  result.deviation = stated_deviation(entry["range"], result.value);
  return result;
}

ResultSet read_value_list(JsonView document, const ReadOptions& options) {
  ResultSet results;
  for (const JsonView entry : benchmark_entries(document)) {
    results.benchmarks.push_back(read_entry(entry, results.benchmarks.size() + 1, stated_direction(options)));
  }
  refuse_namesakes(results.benchmarks, "give each benchmark its own name, and one value");
  return results;
}

}  // namespace

ResultFormat custom_smaller_format() {
  const auto fits = [](JsonView root) { return root.at(0)["value"].exists() || root.at(0)["unit"].exists(); };
  return {.json = {{.fits = fits, .read = read_value_list, .is_loose = true}},
          .borrows = {Tool::csv, Tool::triton}};
}

ResultFormat custom_bigger_format() {
  return {.borrows = {Tool::custom_smaller, Tool::csv, Tool::triton}};
}

}  // namespace benchgate
