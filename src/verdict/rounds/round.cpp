#include "verdict/rounds/round.hpp"

#include <algorithm>

#include "core/util/glob.hpp"

namespace benchgate {

bool RoundPlan::wants(const std::string& name, Side side) const {
  if (name_selected(filters, name)) return true;
  return side == Side::previous &&
         std::ranges::any_of(new_names(policy.renames, name),
                             [&](const std::string& new_name) { return name_selected(filters, new_name); });
}

}  // namespace benchgate
