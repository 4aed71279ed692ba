#include "reporting/store/damage.hpp"

#include <atomic>

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include "core/util/text.hpp"

namespace benchgate::store {
namespace {

std::atomic<bool>& damage_flag() {
  static std::atomic<bool> flag = false;
  return flag;
}

bool means_damage(int code) {
  const int primary = code & 0xFF;
  return primary == SQLITE_CORRUPT || primary == SQLITE_NOTADB;
}

void note_damage(void* /*data*/, int code, const char* /*message*/) {
  if (means_damage(code)) damage_flag() = true;
}

}  // namespace

void watch_for_damage() {
  sqlite3_config(SQLITE_CONFIG_LOG, note_damage, nullptr);
}

bool has_met_damage() {
  return damage_flag();
}

std::optional<std::string> find_damage(const std::filesystem::path& file) {
  std::string address =
      "file:" + replace_all(replace_all(replace_all(file.string(), "%", "%25"), "?", "%3F"), "#", "%23");
  // With no log beside it, nobody has it open, and reading must not leave one that belongs to another user.
  if (!std::filesystem::exists(file.string() + "-wal")) address += "?immutable=1";
  std::string answer;
  try {
    constexpr int patience_ms = 8000;
    answer = SQLite::Database(address, SQLite::OPEN_READONLY | SQLite::OPEN_URI, patience_ms)
                 .execAndGet("PRAGMA quick_check(1)")
                 .getString();
  } catch (const SQLite::Exception& error) {
    if (!means_damage(error.getErrorCode())) throw;
    answer = error.what();
  }
  if (answer == "ok") return std::nullopt;
  damage_flag() = true;
  return replace_all(answer, "\n", " ");
}

}  // namespace benchgate::store
