#pragma once

#include "core/model/policy.hpp"
#include "reporting/store/history.hpp"

namespace benchgate::store {

/// Those of the default branch's benchgate.toml. They replace the ones that were stored.
void set_rules(Database& database, Id repository, const Rules& rules);

/// Those that were set. Without any, as when results are only uploaded, they are what each benchmark's latest
/// run was judged by.
Rules load_rules(const Database& database, const HistoryScope& scope);

}  // namespace benchgate::store
