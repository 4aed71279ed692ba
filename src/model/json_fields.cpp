#include "model/json_fields.hpp"

#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/text.hpp"

namespace benchgate {

void require_schema(const Json& document, std::string_view schema) {
  const std::string found = text_member(document, "schema");
  if (found == schema) return;
  throw InputError(fmt::format(R"(expected the schema "{}", but found "{}")", schema, printable(found)));
}

OrderedJson id_fields(const BenchmarkId& id) {
  return {{"suite", id.suite}, {"name", id.name}, {"metric", id.metric}};
}

BenchmarkId read_id(const Json& object) {
  BenchmarkId id{text_member(object, "suite"), text_member(object, "name")};
  if (object.contains("metric")) id.metric = text_member(object, "metric");
  return id;
}

OrderedJson testbed_fields(const Testbed& testbed) {
  return {{"name", testbed.name},
          {"device", text_or_null(testbed.device)},
          {"driver", text_or_null(testbed.driver)},
          {"toolkit", text_or_null(testbed.toolkit)}};
}

Testbed read_testbed(const Json& object) {
  return {text_member(object, "name"), text_member(object, "device"), text_member(object, "driver"),
          text_member(object, "toolkit")};
}

std::vector<double> read_numbers(const Json& list) {
  std::vector<double> numbers;
  for (const Json& item : list) numbers.push_back(item.is_number() ? item.get<double>() : std::nan(""));
  return numbers;
}

}  // namespace benchgate
