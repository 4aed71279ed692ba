#include "verdict/rounds/round.hpp"

#include <algorithm>

#include "core/util/glob.hpp"

namespace benchgate {

Seconds HangLimit::timeout() const {
  // Far more than any noise, and far less than the half hour of `run_timeout`.
  constexpr double hang_factor = 20;
  constexpr std::chrono::minutes shortest_hang(1);
  if (!applies) return Seconds::max();
  return std::max<Seconds>(shortest_hang, longest > Seconds(0) ? hang_factor * longest : without_precedent);
}

bool RoundPlan::wants(const std::string& name, Side side) const {
  if (name_selected(filters, name)) return true;
  return side == Side::previous &&
         std::ranges::any_of(new_names(policy.renames, name),
                             [&](const std::string& new_name) { return name_selected(filters, new_name); });
}

}  // namespace benchgate
