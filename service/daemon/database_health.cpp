#include "daemon/database_health.hpp"

#include <fmt/core.h>

#include "reporting/store/damage.hpp"

namespace benchgate {

std::optional<std::string> database_loss(const Settings& settings) {
  const fs::path lock = settings.data_folder / server_lock_name;
  const bool is_there = fs::exists(settings.database);
  if (settings.data_folder.empty() || !fs::exists(lock) || (is_there && !fs::is_empty(settings.database)))
    return std::nullopt;
  return fmt::format(
      "{} is {}, although a server has used it. Restore a backup. Or delete {} to start afresh, with no "
      "history and with a "
      "second comment on open pull requests",
      settings.database.string(), is_there ? "empty" : "missing", lock.string());
}

std::optional<std::string> database_fault(const Settings& settings) {
  if (auto loss = database_loss(settings)) return loss;
  const auto damage = fs::exists(settings.database) ? store::find_damage(settings.database) : std::nullopt;
  if (!damage) return std::nullopt;
  return fmt::format("{} is damaged ({}); stop the server, and restore a backup", settings.database.string(),
                     *damage);
}

}  // namespace benchgate
