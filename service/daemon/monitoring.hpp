#pragma once

#include <atomic>

#include "http/message.hpp"
#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

// Neither needs a token, so neither names a repository.

namespace benchgate {

/// Since the server started.
struct Counters {
  std::atomic<std::int64_t> deliveries_taken = 0;
  std::atomic<std::int64_t> deliveries_refused = 0;
  std::atomic<std::int64_t> task_failures = 0;
};

http::Response health(const Settings& settings);

/// In Prometheus's text format.
http::Response metrics(const Settings& settings, const store::Database& database, const Counters& counters);

}  // namespace benchgate
