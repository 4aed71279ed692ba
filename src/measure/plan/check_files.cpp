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

std::vector<std::string> unmatched_check_files(const JobSpec& job, const Suite& suite) {
  std::vector<std::string> unmatched = suite.check_files;
  const Git repository(job.repository);
  for (const Side side : both_sides) {
    const std::string& commit = job.revision[side].commit;
    if (unmatched.empty() || commit.empty()) continue;
    for (const auto& file : job.uses_working_tree(side) ? working_files(repository, job.cache_folder)
                                                        : files_at(repository, commit, job.submodules))
      std::erase_if(unmatched, [&](const std::string& pattern) { return path_matches(pattern, file.first); });
  }
  return unmatched;
}

}  // namespace benchgate
