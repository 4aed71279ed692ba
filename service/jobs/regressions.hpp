#pragma once

#include "core/model/regression.hpp"
#include "reporting/store/database.hpp"

// The life of a regression's record. Call these inside a transaction.

namespace benchgate {

/// The server can bisect, and comment on, only what it measured itself. Each commit within the range of a
/// `commit` job gets a job of its own, but no other job covers those of a `schedule` or a `search`.
enum class RunOrigin { commit, schedule, search, upload };

/// For a report on the default branch: closes the records that it fixes, and opens one for what is new in it.
void track_regressions(store::Database& database, store::Id repository, store::Id run, const Report& report,
                       RunOrigin origin);

/// Saves it, stops its bisect unless it is open, and has the forge told.
void save_and_announce(store::Database& database, Regression& regression);

void cancel_bisect(store::Database& database, const Regression& regression, const std::string& reason);

/// For a record that is open again. The server does not bisect what was uploaded.
void resume_bisect(store::Database& database, Regression& regression);

}  // namespace benchgate
