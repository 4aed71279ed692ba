#include "measure/plan/check_files.hpp"

#include <algorithm>

#include "core/util/glob.hpp"

namespace benchgate {

Overlay previous_check_files(const JobSpec& job, const Suite& suite) {
  const auto& [previous, current] = job.revision;
  if (suite.check_files.empty() || previous.commit.empty() || job.varies()) return {};
  const Git repository(job.repository);
  const FileList wanted = files_at(repository, previous.commit, job.submodules);
  Overlay overlay;
  for (const std::string& path :
       job.working_tree ? repository.files_changed_since(previous.commit)
                        : differing_files(wanted, files_at(repository, current.commit, job.submodules))) {
    const auto file = wanted.contains(path) ? std::optional(wanted.at(path)) : std::nullopt;
    const auto matches = [&](const std::string& pattern) { return path_matches(pattern, path); };
    if (std::ranges::any_of(suite.check_files, matches) && !(file && file->is_submodule()))
      overlay[path] = file;
  }
  return overlay;
}

}  // namespace benchgate
