#include "jobs/queue.hpp"

#include "model/text.hpp"

namespace benchgate {
namespace {

/// Deliveries can arrive in any order.
bool is_stale(const store::Job& news, const store::Job& known) {
  return !news.event_time.empty() && news.event_time < known.event_time;
}

}  // namespace

std::optional<store::Id> submit_change(store::Database& database, const store::Job& job) {
  std::optional<store::Id> id;
  database.write([&] {
    if (const auto latest = store::latest_job_like(database, job)) {
      if (is_stale(job, *latest) ||
          (latest->is_active() && latest->head == job.head && latest->base == job.base))
        return;
      store::end_job(database, latest->id, store::JobState::cancelled,
                     "replaced by a job for " + short_commit(job.head));
    }
    id = store::add_job(database, job);
  });
  return id;
}

void withdraw_change(store::Database& database, const store::Job& like, const std::string& reason) {
  database.write([&] {
    const auto latest = store::latest_job_like(database, like);
    if (latest && !is_stale(like, *latest))
      store::end_job(database, latest->id, store::JobState::cancelled, reason);
  });
}

store::Id submit_scan(store::Database& database, store::Id repository, const std::string& branch,
                      const std::string& tip, const std::string& before) {
  return store::add_job(database, {.repository_id = repository,
                                   .kind = store::JobKind::scan,
                                   .branch = branch,
                                   .head = tip,
                                   .base = before});
}

}  // namespace benchgate
