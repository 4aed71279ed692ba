#pragma once

#include <span>
#include <string>

#include "core/model/regression.hpp"

namespace benchgate {

/// "2 benchmarks got slower at ab12cd3 on h100".
std::string regression_title(const Regression& regression);

/// Its state in a sentence, with who accepted it or what fixed it.
std::string regression_outcome(const Regression& regression);

/// An Atom feed. `feed_id` is unique to the server and the repository. `site` is the repository's dashboard,
/// if known.
std::string regression_feed(std::span<const Regression> regressions, const std::string& repository,
                            const std::string& feed_id, const std::string& site);

}  // namespace benchgate
