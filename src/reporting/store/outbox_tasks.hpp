#pragma once

#include <array>
#include <optional>

#include "core/util/enum_names.hpp"
#include "core/util/units.hpp"
#include "reporting/store/database.hpp"

// The outbox. A task names only its subject; what to say is worked out when it is run, so it is never
// stale.

namespace benchgate::store {

/// The subject is a batch, a pull request's number, a comment's id, or a regression's.
enum class OutboxTaskKind { publish, refresh, command, regression };
constexpr auto names_of(OutboxTaskKind /*tag*/) {
  return std::to_array<std::string_view>({"publish", "refresh", "command", "regression"});
}

struct OutboxTask {
  Id id = 0;
  Id repository_id = 0;
  std::string repository;
  OutboxTaskKind kind = OutboxTaskKind::publish;
  std::int64_t subject = 0;
  std::int64_t revision = 0;
  int attempts = 0;
};

/// One that is already there is run once more instead, even if it is being run now.
void add_task(Database& database, Id repository, OutboxTaskKind kind, std::int64_t subject,
              bool urgent = true);

/// Urgent ones first, and then the oldest. A pull request's commands keep their order. Without
/// `with_progress`, only an urgent one publishes.
std::optional<OutboxTask> next_task(const Database& database, bool with_progress = true);

void finish_task(Database& database, const OutboxTask& task);
void postpone_task(Database& database, const OutboxTask& task, Seconds delay);

/// For a rate limit, which must hold across a restart too.
void postpone_all_tasks(Database& database, Seconds delay);

std::int64_t count_tasks(const Database& database);

}  // namespace benchgate::store
