#include "forge_sync/renames.hpp"

#include <spdlog/spdlog.h>

#include "reporting/forge/github.hpp"
#include "reporting/store/repositories.hpp"

namespace benchgate {

void follow_renames(store::Database& database, const Settings& settings) {
  if (!settings.forge) return;
  GitHub github(settings.forge->access);
  const auto id_of = [&](const std::string& name) {
    try {
      return github.repository_id(name);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          fmt::format("cannot ask the forge whether a repository was renamed: {}", error.what()));
    }
  };
  for (const RepositorySettings& listed : settings.repositories) {
    for (const auto& [name, known_id] : store::followed_repositories(database)) {
      if (settings.find_repository(name) != nullptr || store::find_repository(database, listed.name))
        continue;
      const std::int64_t id = id_of(listed.name);
      // Only a webhook tells the id, but the forge redirects the old name.
      if (id == 0 || id != (known_id > 0 ? known_id : id_of(name))) continue;
      store::rename_repository(database, name, listed.name);
      spdlog::info("{} is now called {}, and keeps its history", name, listed.name);
      // If this fails, it is only fetched again.
      std::error_code ignored;
      fs::create_directories(settings.mirror_folder(listed.name).parent_path(), ignored);
      fs::rename(settings.mirror_folder(name), settings.mirror_folder(listed.name), ignored);
    }
  }
}

}  // namespace benchgate
