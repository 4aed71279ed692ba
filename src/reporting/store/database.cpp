#include "reporting/store/database.hpp"

#include <array>
#include <fstream>
#include <mutex>
#include <thread>

#include <fmt/core.h>
#include <sqlite3.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {
namespace {

/// "BGAT", in the file's header.
constexpr int application_id = 0x42474154;
constexpr int busy_timeout_ms = 8000;

constexpr std::array migrations{
#include "migrations.inc"
};

int pragma(SQLite::Database& sqlite, const std::string& name) {
  return sqlite.execAndGet("PRAGMA " + name).getInt();
}

/// SQLite does not wait for the lock that this needs, which matters when several processes create a file at
/// once.
void use_write_ahead_log(SQLite::Database& sqlite) {
  constexpr const char* statement = "PRAGMA journal_mode = WAL";
  for (int waited_ms = 0; waited_ms < busy_timeout_ms && sqlite.tryExec(statement) == SQLITE_BUSY;
       waited_ms += 10)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  sqlite.exec(statement);
}

}  // namespace

Database::Database(const std::filesystem::path& path, Open mode) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", printable(path.string()), cause));
  };
  if (mode != Open::create && !std::filesystem::exists(path)) throw refuse("no such file");
  try {
    sqlite_ = std::make_unique<SQLite::Database>(
        path.string(), SQLite::OPEN_READWRITE | (mode == Open::create ? SQLite::OPEN_CREATE : 0),
        busy_timeout_ms);
    // In this order, since another process may create the tables in between.
    const bool is_blank = sqlite_->execAndGet("SELECT count(*) FROM sqlite_master").getInt() == 0;
    if (pragma(*sqlite_, "application_id") != application_id && (!is_blank || mode != Open::create)) {
      throw refuse("this is not a benchgate database");
    }
    if (pragma(*sqlite_, "user_version") > std::ssize(migrations)) {
      throw refuse("a newer benchgate wrote this database; upgrade to open it");
    }
    if (mode == Open::as_it_is) return;
    use_write_ahead_log(*sqlite_);
    sqlite_->exec("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    if (pragma(*sqlite_, "user_version") < std::ssize(migrations)) write([&] { migrate(); });
  } catch (const SQLite::Exception& error) {
    throw refuse(error.what());
  }
}

Database::Database(Database&&) noexcept = default;
Database::~Database() = default;

void Database::migrate() {
  // Read again under the write lock, in case another process got there first.
  for (int version = pragma(*sqlite_, "user_version"); version < std::ssize(migrations); ++version) {
    sqlite_->exec(migrations.at(static_cast<std::size_t>(version)));
  }
  sqlite_->exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, migrations.size()));
}

void Database::write(const std::function<void()>& work) {
  if (writing_) return work();
  // Threads queue here, because SQLite's own waiting is by ever longer sleeps.
  static std::recursive_mutex turn;
  const std::scoped_lock own_turn(turn);
  // Taking the lock first means waiting for other writers, where upgrading a read lock would fail.
  sqlite_->exec("BEGIN IMMEDIATE");
  writing_ = true;
  try {
    work();
    sqlite_->exec("COMMIT");
  } catch (...) {
    writing_ = false;
    sqlite_->tryExec("ROLLBACK");
    throw;
  }
  writing_ = false;
}

bool is_database_file(const std::filesystem::path& path) {
  // A pipe must not be read twice.
  if (!std::filesystem::is_regular_file(path)) return false;
  constexpr std::string_view magic = "SQLite format 3";
  std::string start(magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == magic;
}

}  // namespace benchgate::store
