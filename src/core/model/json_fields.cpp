#include "core/model/json_fields.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/util/text.hpp"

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

void add_metric(OrderedJson& row, const Metric& metric) {
  row["unit"] = metric.unit();
  row["kind"] = name_of(metric.kind());
  row["better"] = name_of(metric.better);
}

Metric metric_from_fields(std::string unit, std::string_view kind, Better better) {
  const auto stated = enum_named<MetricKind>(kind);
  return stated ? Metric(std::move(unit), *stated, better) : Metric(std::move(unit), better);
}

Metric read_metric(const Json& object) {
  return metric_from_fields(text_member(object, "unit"), text_member(object, "kind"),
                            enum_member<Better>(object, "better"));
}

OrderedJson testbed_fields(const Testbed& testbed) {
  OrderedJson fields{{"name", testbed.name},
                     {"device", text_or_null(testbed.device)},
                     {"driver", text_or_null(testbed.driver)},
                     {"toolkit", text_or_null(testbed.toolkit)}};
  if (!testbed.libraries.empty()) fields["libraries"] = testbed.libraries;
  return fields;
}

Testbed read_testbed(const Json& object) {
  return {text_member(object, "name"), text_member(object, "device"), text_member(object, "driver"),
          text_member(object, "toolkit"), read_libraries(member(object, "libraries"))};
}

Libraries read_libraries(const Json& object) {
  Libraries libraries;
  for (const auto& [suite, versions] : object.items()) {
    for (const auto& [name, version] : versions.items()) {
      if (version.is_string()) libraries[suite][name] = version.get<std::string>();
    }
  }
  return libraries;
}

void add_axes(OrderedJson& row, const Axes& axes) {
  for (const auto& [axis, value] : axes) row["axes"][axis] = value;
}

Axes in_order_of(const std::string& name, Axes axes) {
  std::ranges::stable_sort(axes, {}, [&](const auto& axis) {
    return std::min(name.find('/' + axis.first + '='), name.find('/' + axis.first + ':'));
  });
  return axes;
}

OrderedJson history_fields(const History& history) {
  OrderedJson series = OrderedJson::array();
  for (const Series& one : history.series) {
    series.push_back(id_fields(one.id));
    add_metric(series.back(), one.metric);
    series.back()["values"] = one.values;
    for (const Sampling sampling : one.samplings) series.back()["samplings"].push_back(name_of(sampling));
  }
  return {{"commits", history.commits},
          {"epoch_starts", history.epoch_starts},
          {"testbed", testbed_fields(history.testbed)},
          {"series", series}};
}

History read_history_fields(const Json& object) {
  History history{.testbed = read_testbed(member(object, "testbed"))};
  object.at("commits").get_to(history.commits);
  object.at("epoch_starts").get_to(history.epoch_starts);
  for (const Json& one : object.at("series")) {
    history.series.push_back({read_id(one), read_metric(one), read_numbers(one.at("values"))});
    Series& series = history.series.back();
    series.values.resize(history.commits.size(), std::nan(""));
    for (const Json& word : member(one, "samplings"))
      series.samplings.push_back(enum_named<Sampling>(word.get<std::string>()).value_or(Sampling::own));
    if (!series.samplings.empty()) series.samplings.resize(history.commits.size());
  }
  return history;
}

std::vector<double> read_numbers(const Json& list) {
  std::vector<double> numbers;
  for (const Json& item : list) numbers.push_back(item.is_number() ? item.get<double>() : std::nan(""));
  return numbers;
}

}  // namespace benchgate
