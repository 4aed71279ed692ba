#include "core/model/metric.hpp"

#include "core/util/units.hpp"

namespace benchgate {
namespace {

MetricKind kind_of(std::string_view unit) {
  if (nanoseconds_per(unit)) return MetricKind::time;
  const auto [amount, per] = parts_of(unit);
  // As in molecular dynamics' "ns/day".
  const bool is_per_period =
      nanoseconds_per(per) || per == "hour" || per == "hr" || per == "h" || per == "day";
  if (is_per_period || amount.ends_with("flops") || amount.ends_with("hz") || amount.ends_with("bps") ||
      amount == "fps" || amount == "iops" || amount == "tops" || amount == "qps")
    return MetricKind::rate;
  if (nanoseconds_per(amount)) return MetricKind::time;
  if (bytes_per(amount)) return MetricKind::size;
  return amount == "allocs" || amount == "cycles" || amount == "instructions" ? MetricKind::count
                                                                              : MetricKind::other;
}

}  // namespace

Metric::Metric(std::string unit, std::optional<Better> direction)
    : unit_(std::move(unit)), kind_(kind_of(unit_)) {
  better = direction.value_or(kind_ == MetricKind::rate ? Better::higher : Better::lower);
}

std::optional<Better> direction_of(std::string_view unit) {
  const Metric metric{std::string(unit)};
  return metric.kind() == MetricKind::other ? std::nullopt : std::optional(metric.better);
}

}  // namespace benchgate
