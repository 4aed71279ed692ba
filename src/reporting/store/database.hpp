#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

namespace SQLite {  // NOLINT(readability-identifier-naming): the library's own name
class Database;
}

namespace benchgate::store {

using Id = std::int64_t;

/// One connection, for one thread at a time. Opening brings an older file up to date.
class Database {
 public:
  /// `as_it_is` leaves an older file as its release wrote it, which is only good for copying.
  enum class Open { existing, create, as_it_is };

  /// Throws InputError if the file is missing, is not benchgate's, or was written by a newer release.
  Database(const std::filesystem::path& path, Open mode);
  Database(Database&&) noexcept;
  ~Database();

  /// All of `work` is stored, durably, or none of it. Calls may nest.
  void write(const std::function<void()>& work);

  SQLite::Database& sqlite() const { return *sqlite_; }

 private:
  void migrate();

  std::unique_ptr<SQLite::Database> sqlite_;
  bool writing_ = false;
};

bool is_database_file(const std::filesystem::path& path);

}  // namespace benchgate::store
