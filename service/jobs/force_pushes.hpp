#pragma once

#include <string>

#include "reporting/store/database.hpp"

namespace benchgate {

/// After the default branch has moved: closes the records whose commits have left it, and opens again those
/// whose commits have come back or whose fixes have left. Call it inside a transaction.
void follow_force_pushes(store::Database& database, store::Id repository, const std::string& tip);

}  // namespace benchgate
