#include "core/model/metric.hpp"

#include "core/util/units.hpp"

namespace benchgate {

std::optional<Better> direction_of(std::string_view unit) {
  const auto [amount, per] = parts_of(unit);
  if (nanoseconds_per(per)) return Better::higher;
  if (nanoseconds_per(amount)) return Better::lower;
  if (amount.ends_with("flops") || amount.ends_with("hz") || amount.ends_with("bps") || amount == "fps" ||
      amount == "iops" || amount == "tops" || amount == "qps") {
    return Better::higher;
  }
  if (bytes_per(amount) || amount == "allocs" || amount == "cycles" || amount == "instructions") {
    return Better::lower;
  }
  return std::nullopt;
}

}  // namespace benchgate
