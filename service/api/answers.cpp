#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "api/routes.hpp"
#include "core/model/json_fields.hpp"
#include "core/model/report_json.hpp"
#include "core/util/text.hpp"
#include "reporting/render/csv_text.hpp"
#include "reporting/render/render.hpp"
#include "reporting/render/worded_report.hpp"

namespace benchgate::api {
namespace {

std::string csv_cell(const OrderedJson& value) {
  return value.is_null() ? "" : value.is_string() ? csv_text(value.get<std::string>()) : value.dump();
}

http::Response csv_table(const char* name, std::size_t length,
                         const std::function<OrderedJson(std::size_t)>& item_at,
                         std::initializer_list<const char*> columns) {
  std::string text = replace_all(fmt::format("{}\r\n", fmt::join(columns, ",")), "interval", "low,high");
  for (std::size_t i = 0; i < length; ++i) {
    const OrderedJson item = item_at(i);
    std::vector<std::string> cells;
    for (const std::string column : columns) {
      const OrderedJson& value = item.at(column);
      if (column == "interval") cells.push_back(value.is_null() ? "" : csv_cell(value[0]));
      cells.push_back(csv_cell(value.is_array() ? value[1] : value));
    }
    text += fmt::format("{}\r\n", fmt::join(cells, ","));
  }
  return {.content_type = "text/csv; charset=utf-8",
          .body = std::move(text),
          .headers = {{"Content-Disposition", fmt::format(R"(attachment; filename="{}.csv")", name)}}};
}

}  // namespace

OrderedJson id_or_null(std::optional<store::Id> id) {
  return id.value_or(0) > 0 ? OrderedJson(*id) : OrderedJson();
}

http::Response page_of(const char* name, OrderedJson items, std::size_t limit, const char* cursor) {
  const bool has_more = items.size() > limit;
  if (has_more) items.erase(limit);
  OrderedJson next = has_more ? items.back()[cursor] : OrderedJson();
  return http::json_response({{name, std::move(items)}, {"next", std::move(next)}});
}

http::Response csv_response(const char* name, const OrderedJson& items,
                            std::initializer_list<const char*> columns) {
  return csv_table(name, items.size(), [&](std::size_t i) { return items[i]; }, columns);
}

http::Response report_response(const Call& call, const Report& report) {
  const std::string name = call.request.parameter("format").value_or("json");
  if (name == "csv") {
    return csv_table(
        "report", report.rows.size(), [&](std::size_t i) { return row_fields(report.rows[i]); },
        {"suite", "name", "metric", "unit", "current", "previous", "ratio", "interval", "verdict", "basis"});
  }
  const auto format = enum_named<Format>(name);
  if (!format)
    throw http::Refusal(400, fmt::format("format must be csv, {}", fmt::join(names_of(Format{}), ", ")));
  std::string text = render_report(report, {.format = *format, .all_rows = true});
  if (format == Format::json)
    return {.body = call.flag("wording") ? with_wording(std::move(text), report) : std::move(text)};
  if (format != Format::html) return {.content_type = "text/plain; charset=utf-8", .body = std::move(text)};
  return {.content_type = "text/html; charset=utf-8",
          .body = std::move(text),
          .headers = {{"Content-Disposition", R"(attachment; filename="report.html")"}}};
}

OrderedJson benchmark_fields(const store::Benchmark& benchmark) {
  OrderedJson fields = id_fields(benchmark.id);
  fields.update({{"unit", benchmark.metric.unit()}, {"better", name_of(benchmark.metric.better)}});
  return fields;
}

OrderedJson measurement_fields(const store::Measurement& measurement) {
  return {{"commit", measurement.commit},
          {"subject", measurement.subject},
          {"committed_at", timestamp(measurement.committed_at)},
          {"position", measurement.position},
          {"run", id_or_null(measurement.run)}};
}

OrderedJson outcome_fields(const store::Outcome& outcome) {
  const auto& [ratio, interval, verdict] = outcome;
  return {{"ratio", number_or_null(ratio)},
          {"interval", interval ? OrderedJson{interval->low, interval->high} : OrderedJson()},
          {"verdict", verdict ? OrderedJson(name_of(*verdict)) : OrderedJson()}};
}

}  // namespace benchgate::api
