#include "settings/settings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/model/repository_name.hpp"
#include "core/system/git.hpp"
#include "core/util/text.hpp"

namespace benchgate {

const RepositorySettings* Settings::find_repository(const std::string& name) const {
  const auto found = std::ranges::find(repositories, lower_case(name),
                                       [](const RepositorySettings& one) { return lower_case(one.name); });
  return found == repositories.end() ? nullptr : &*found;
}

std::vector<Slot> Settings::slots() const {
  std::vector<Slot> all;
  for (const TestbedSettings& testbed : testbeds) {
    for (const int gpu : testbed.gpus)
      all.push_back({fmt::format("{} GPU {}", testbed.name, gpu), &testbed, gpu});
    for (int i = 0; testbed.slurm && i < testbed.slurm->max_jobs; ++i)
      all.push_back({fmt::format("{} allocation {}", testbed.name, i), &testbed});
    if (testbed.gpus.empty() && !testbed.slurm) all.push_back({testbed.name, &testbed});
  }
  return all;
}

fs::path Settings::mirror_folder(const std::string& repository) const {
  return data_folder / "mirrors" / (lower_case(repository) + ".git");
}

bool Settings::has_local_testbed() const {
  return std::ranges::any_of(testbeds, [](const TestbedSettings& testbed) { return !testbed.slurm; });
}

Settings settings_for_repository(const fs::path& path, const fs::path& data_folder) {
  const fs::path top = Git::containing(path).folder();
  const fs::path data = data_folder.empty()
                            ? user_folder("XDG_STATE_HOME", ".local/state") / folder_name_for(top)
                            : fs::absolute(data_folder);
  return {.data_folder = data,
          .database = data / database_name,
          .repositories = {{.name = local_repository_name(top.filename()),
                            .clone_url = top,
                            .testbeds = {host_name()}}},
          .testbeds = {{host_name()}}};
}

Settings settings_for_database(const fs::path& file) {
  return {.database = file};
}

}  // namespace benchgate
