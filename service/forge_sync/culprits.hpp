#pragma once

#include "reporting/forge/github.hpp"
#include "reporting/store/repositories.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// Finds the pull requests behind a regression, carries their acceptances over to it, and tells the
/// culprit's. It may be repeated.
void publish_regression(store::Database& database, const Settings& settings, GitHub& github,
                        const store::Repository& repository, store::Id id);

}  // namespace benchgate
