#pragma once

#include <span>

#include "core/model/change.hpp"
#include "core/util/json.hpp"

namespace benchgate {

/// The list that both benchgate.changes/1 and the API hold.
OrderedJson changes_fields(std::span<const Change> changes);

}  // namespace benchgate
