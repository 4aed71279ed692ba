#pragma once

#include <span>

#include "model/change.hpp"
#include "model/json.hpp"

namespace benchgate {

/// The list that both benchgate.changes/1 and the API hold.
OrderedJson changes_fields(std::span<const Change> changes);

}  // namespace benchgate
