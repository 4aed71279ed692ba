#include "measure/plan/changed_imports.hpp"

#include <fmt/format.h>

#include "adapters/python_source/python_source.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// A project may have hundreds of scripts, and the note must leave room for the answer.
std::string listed_suites(const std::vector<std::string>& names) {
  constexpr std::size_t most_bytes = 3000;
  std::string text;
  std::size_t shown = 0;
  for (; shown < names.size() && text.size() < most_bytes; ++shown)
    text += (shown == 0 ? "" : ", ") + printable(names[shown]);
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

FileList with_working_changes(FileList files, const Git& repository,
                              const std::vector<std::string>& changed) {
  const FileList working = working_files(repository);
  for (const std::string& path : changed) {
    files.erase(path);
    if (const auto file = working_file(working, path)) files[path] = *file;
  }
  return files;
}

SideSources side_sources(const FileList& files, const Project& project,
                         const std::vector<std::string>& names) {
  SideSources side;
  for (const auto& [path, file] : files) side.files[path] = {file.mode, file.id, file.place};
  for (const std::string& name : names) {
    if (const Suite* suite = project.find_suite(name))
      side.suites.push_back({name, suite->run, {suite->prepare, suite->build}});
  }
  return side;
}

void note_reasons_to_measure(const ImportSelection& selection, JobPlan& plan) {
  if (!selection.unreached_file.empty()) {
    plan.notes.push_back(fmt::format(
        "No suite was skipped for its imports, because {} changed. No suite imports that file, so it "
        "may affect any of them.",
        printable(selection.unreached_file)));
  }
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const auto& [suite, reason] : selection.doubts) by_reason[reason].push_back(suite);
  for (const auto& [reason, suites] : by_reason) {
    plan.notes.push_back(fmt::format("The imports of {} could not be followed, so {} measured: {}.",
                                     listed_suites(suites), suites.size() == 1 ? "it was" : "they were",
                                     printable(reason)));
  }
}

}  // namespace

std::set<std::string> suites_with_same_imports(const JobSpec& job, const Git& repository,
                                               const std::vector<std::string>& candidates,
                                               const std::vector<std::string>& changed, JobPlan& plan) {
  if (candidates.empty()) return {};
  const FileList previous = files_at(repository, job.revision.previous.commit, job.submodules);
  const FileList current = job.working_tree
                               ? with_working_changes(previous, repository, changed)
                               : files_at(repository, job.revision.current.commit, job.submodules);
  try {
    const ImportSelection selection =
        select_by_imports({side_sources(previous, plan.projects.previous, candidates),
                           side_sources(current, plan.projects.current, candidates)},
                          changed, job.project_folder);
    note_reasons_to_measure(selection, plan);
    return {selection.unaffected.begin(), selection.unaffected.end()};
  } catch (const InputError& error) {
    plan.notes.push_back(fmt::format(
        "No suite was skipped for its imports, because they could not be read: {}.", error.what()));
    return {};
  }
}

std::string skipped_suites_note(const std::vector<std::string>& names) {
  return fmt::format("Skipped {} whose imports did not change: {}. To measure one, name it with --suite.",
                     counted(names.size(), "suite"), listed_suites(names));
}

}  // namespace benchgate
