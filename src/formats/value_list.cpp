#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/readers.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "model/units.hpp"

namespace benchgate {
namespace {

/// "± 12", "+/- 3%" or "12". Anything else is free text, and says nothing about noise.
std::optional<double> stated_deviation(const Json& entry, double value) {
  if (member(entry, "range").is_number()) return number_member(entry, "range");
  std::string range = text_member(entry, "range");
  for (const char* sign : {"±", "+/-", "+-", "stddev:"}) range = replace_all(range, sign, "");
  const std::string_view number = trim(range);
  if (!number.ends_with('%')) return parse_number(number);
  const auto percent = parse_number(trim(number.substr(0, number.size() - 1)));
  return percent ? std::optional(value * *percent / 100) : std::nullopt;
}

Result read_entry(const Json& entry, std::size_t position, std::optional<Better> better) {
  Result result{.id = {.name = text_member(entry, "name")}, .unit = text_member(entry, "unit")};
  if (result.id.name.empty()) throw InputError(fmt::format("entry {} has no name", position));
  const auto refuse = [&](std::string_view cause) {
    return InputError(
        fmt::format("entry {} ({}): {}", position, abbreviate(printable(result.id.name), 100), cause));
  };
  if (!better) better = direction_of(result.unit);
  if (!better) {
    throw refuse(fmt::format(
        R"(the unit "{}" does not show which way is better; add --tool customSmallerIsBetter or customBiggerIsBetter)",
        printable(result.unit)));
  }
  result.better = *better;
  if (!entry.contains("value")) throw refuse("it has no value");
  if (const auto value = number_member(entry, "value")) {
    result.value = *value;
    result.deviation = stated_deviation(entry, *value);
  } else if (const Json& raw = entry["value"]; raw.is_null() || raw == "NaN" || raw == "Infinity") {
    result.status = Status::failed;
    result.message = "its value is not a finite number";
  } else {
    throw refuse(fmt::format("its value {} is not a number", abbreviate(printable(raw.dump()), 100)));
  }
  normalise_unit(result);
  return result;
}

}  // namespace

ResultSet read_value_list(const Json& list, std::optional<Better> better) {
  if (!list.is_array()) throw InputError("expected a list of objects with a name, a unit and a value");
  ResultSet results;
  for (const Json& entry : list)
    results.benchmarks.push_back(read_entry(entry, results.benchmarks.size() + 1, better));
  return results;
}

}  // namespace benchgate
