#include "reporting/store/server_state.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "core/system/descriptor.hpp"
#include "core/system/files.hpp"
#include "core/util/error.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {

std::string server_key(const Database& database) {
  return database.sqlite().execAndGet("SELECT key FROM server").getString();
}

bool record_delivery(Database& database, const std::string& guid) {
  return Query(database, "INSERT OR IGNORE INTO delivery (guid) VALUES (?)", guid).execute() > 0;
}

void forget_old_deliveries(Database& database) {
  database.write([&] {
    Query(database,
          "DELETE FROM delivery WHERE received_at < CAST(strftime('%s', 'now', '-30 days') AS INTEGER)")
        .execute();
  });
}

PollCursor poll_cursor(Database& database, Id repository) {
  database.write([&] {
    Query(database, "INSERT OR IGNORE INTO poll VALUES (?, strftime('%s'), strftime('%s'), '')", repository)
        .execute();
  });
  return Query(database, "SELECT followed_since, comments_since, first_tip FROM poll WHERE repository_id = ?",
               repository)
      .first([](Query& row) { return PollCursor{row.integer(0), row.integer(1), row.text(2)}; })
      .value();
}

void save_poll_cursor(Database& database, Id repository, const PollCursor& cursor) {
  database.write([&] {
    Query(database, "UPDATE poll SET comments_since = ?, first_tip = ? WHERE repository_id = ?",
          cursor.comments_since, cursor.first_tip, repository)
        .execute();
  });
}

void rewind_poll_cursor(Database& database, Id repository, std::int64_t since) {
  database.write([&] {
    Query(database,
          "UPDATE poll SET followed_since = min(followed_since, ?1), comments_since = min(comments_since, "
          "?1) WHERE repository_id = ?2",
          since, repository)
        .execute();
    Query(database, R"(
      DELETE FROM pull_request WHERE repository_id = ?1 AND updated_at >= ?2
        AND NOT EXISTS (SELECT 1 FROM job WHERE job.repository_id = ?1 AND job.pull_request = number))",
          repository, since)
        .execute();
  });
}

int release_waits_beyond(Database& database, std::int64_t latest) {
  int released = 0;
  database.write([&] {
    released =
        Query(database, "UPDATE errand SET not_before = 0 WHERE not_before > ?", latest).execute() +
        Query(database, "UPDATE job SET not_before = 0 WHERE state = 'queued' AND not_before > ?", latest)
            .execute();
  });
  return released;
}

void back_up(const Database& database, const fs::path& file) {
  if (fs::exists(fs::symlink_status(file)))
    throw InputError(file.string() + " exists; give the backup a new name");
  const fs::path draft = fs::absolute(file) += fmt::format(".{}.tmp", ::getpid());
  try {
    // Made here, so that only its owner can read it.
    const Descriptor copy(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!copy) throw_errno("cannot create it");
    Query(database, "VACUUM INTO ?", draft.string()).execute();
    if (::fsync(copy.get()) != 0) throw_errno("cannot write it");
    fs::rename(draft, file);
  } catch (const std::exception& error) {
    ::unlink(draft.c_str());
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace benchgate::store
