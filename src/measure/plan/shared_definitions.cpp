#include "measure/plan/shared_definitions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/glob.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool is_definition(const Suite& suite, const std::string& path) {
  return suite.share_definition && std::ranges::any_of(suite.definition, [&](const std::string& pattern) {
           return path_matches(pattern, path);
         });
}

Overlay overlay_for(const std::string& commit, const JobSpec& job, const Git& repository,
                    const std::vector<Suite>& suites) {
  const auto is_shared = [&](const std::string& path) {
    return std::ranges::any_of(suites, [&](const Suite& suite) { return is_definition(suite, path); });
  };
  Overlay overlay;
  if (job.working_tree) {
    const FileList working = working_files(repository);
    for (const std::string& path : repository.files_changed_since(commit)) {
      // A folder here is a submodule, whose files are listed too.
      if (is_shared(path) && !fs::is_directory(fs::symlink_status(repository.folder() / path)))
        overlay[path] = working_file(working, path);
    }
    return overlay;
  }
  const FileList own = files_at(repository, commit, job.submodules);
  const FileList wanted = files_at(repository, definition_commit(job), job.submodules);
  for (const std::string& path : differing_files(own, wanted)) {
    const auto file = wanted.contains(path) ? std::optional(wanted.at(path)) : std::nullopt;
    if (is_shared(path) && !(file && file->is_submodule())) overlay[path] = file;
  }
  return overlay;
}

}  // namespace

const std::string& definition_commit(const JobSpec& job) {
  return job.definition_commit.empty() ? job.revision.current.commit : job.definition_commit;
}

void share_definitions(const JobSpec& job, const Git& repository, JobPlan& plan) {
  std::vector<Suite> sharing;
  // A suite that the change deletes has no definition to share.
  std::ranges::copy_if(plan.suites, std::back_inserter(sharing), [&](const Suite& suite) {
    return suite.share_definition &&
           (!job.definition_commit.empty() || plan.projects.current.find_suite(suite.name) != nullptr);
  });
  if (sharing.empty() || job.varies() || job.revision.previous.commit.empty()) return;
  if (!job.built_folder.previous.empty()) {
    plan.notes.emplace_back(
        "The previous side was built elsewhere, so share_definition could not give it the current side's "
        "files.");
    return;
  }
  plan.overlays.previous = overlay_for(job.revision.previous.commit, job, repository, sharing);
  if (definition_commit(job) != job.revision.current.commit)
    plan.overlays.current = overlay_for(job.revision.current.commit, job, repository, sharing);
  for (const Suite& suite : sharing) {
    const Suite* current = plan.projects.current.find_suite(suite.name);
    if (current == nullptr) current = &plan.projects.current.suites.emplace_back(suite);
    if (plan.projects.previous.find_suite(suite.name) == nullptr) {
      plan.projects.previous.suites.push_back(*current);
      plan.redefined.insert(suite.name);
    }
    std::vector<std::string> paths;
    for (const auto& [path, file] : plan.overlays.previous) {
      if (is_definition(suite, path)) paths.push_back(path);
    }
    if (paths.empty()) continue;
    plan.redefined.insert(suite.name);
    plan.notes.push_back(fmt::format(
        "Both sides of {} ran the newer definition of its benchmarks, in which {}{} changed.", suite.name,
        paths.front(), paths.size() > 1 ? " and " + counted(paths.size() - 1, "other file") : ""));
  }
}

}  // namespace benchgate
