#pragma once

#include <filesystem>
#include <string>

#include "reporting/store/database.hpp"

namespace benchgate::store {

/// Random, and made with the database.
std::string server_key(const Database& database);

/// False if the delivery was seen before.
bool record_delivery(Database& database, const std::string& guid);

/// Forgets those that are too old for the forge to send again.
void forget_old_deliveries(Database& database);

/// How far polling has got. What happened before the first poll is left alone.
struct PollCursor {
  std::int64_t followed_since = 0;
  std::int64_t comments_since = 0;
  std::string first_tip;
};

/// A repository that has none starts now.
PollCursor poll_cursor(Database& database, Id repository);
void save_poll_cursor(Database& database, Id repository, const PollCursor& cursor);

// For times that were stored while the clock was ahead.

/// Starts polling again from `since`. Pull requests that were left alone for seeming old count as new.
void rewind_poll_cursor(Database& database, Id repository, std::int64_t since);

/// Makes due whatever waits until after `latest`, in milliseconds. Returns how many there were.
int release_waits_beyond(Database& database, std::int64_t latest);

/// A consistent copy, made while others read and write. `file` appears whole or not at all.
void back_up(const Database& database, const std::filesystem::path& file);

}  // namespace benchgate::store
