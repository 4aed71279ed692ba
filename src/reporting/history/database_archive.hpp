#pragma once

#include "core/model/history.hpp"
#include "core/model/recording.hpp"
#include "reporting/store/repositories.hpp"

// What a database does for `benchgate record`, whether it is opened directly or lies behind a server.

namespace benchgate {

History find_baseline(const store::Database& database, const store::Repository& repository,
                      const BaselineQuery& query);

/// Returns its run, which is a new one unless the same report was saved before. `then` is part of the
/// transaction.
store::Id save_recording(store::Database& database, const std::string& repository, const Recording& recording,
                         const std::function<void(store::Id)>& then = {});

}  // namespace benchgate
