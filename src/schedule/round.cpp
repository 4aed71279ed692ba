#include "schedule/round.hpp"

#include <algorithm>

#include "model/glob.hpp"

namespace benchgate {

bool RoundPlan::wants(const std::string& name, Side side) const {
  if (name_selected(filters, name)) return true;
  return side == Side::previous && std::ranges::any_of(policy.renames, [&](const Rename& rename) {
           const auto new_name = renamed(rename, name);
           return new_name && name_selected(filters, *new_name);
         });
}

}  // namespace benchgate
