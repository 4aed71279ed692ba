#pragma once

#include <string>
#include <vector>

#include "core/model/history.hpp"
#include "core/model/result.hpp"
#include "core/util/error.hpp"
#include "core/util/json.hpp"

// The groups of fields that benchgate's own JSON documents share.

namespace benchgate {

/// Throws InputError unless the document's `schema` is this one.
void require_schema(const Json& document, std::string_view schema);

OrderedJson id_fields(const BenchmarkId& id);
BenchmarkId read_id(const Json& object);

/// `unit`, `kind` and `better`.
void add_metric(OrderedJson& row, const Metric& metric);
/// Without a known `kind`, the unit shows it.
Metric metric_from_fields(std::string unit, std::string_view kind, Better better);
Metric read_metric(const Json& object);

OrderedJson testbed_fields(const Testbed& testbed);
Testbed read_testbed(const Json& object);
Libraries read_libraries(const Json& object);

/// Adds `axes` to a row that has any.
void add_axes(OrderedJson& row, const Axes& axes);

/// A JSON object has no order, so the axes take theirs from the name.
Axes in_order_of(const std::string& name, Axes axes);

OrderedJson history_fields(const History& history);
/// Throws a JSON exception for a missing field.
History read_history_fields(const Json& object);

/// A null in the list becomes NaN.
std::vector<double> read_numbers(const Json& list);

template <typename Enum>
Enum enum_member(const Json& object, const char* key) {
  const auto value = enum_named<Enum>(text_member(object, key));
  if (!value) throw InputError(std::string("a missing or unknown value for ") + key);
  return *value;
}

}  // namespace benchgate
