#include "cli/local_job.hpp"

#include <ctime>
#include <set>

#include <fmt/core.h>
#include <unistd.h>

#include "cli/lineage.hpp"
#include "model/text.hpp"

namespace benchgate::cli {
namespace {

Revision resolve_revision(const Git& repository, const std::string& name) {
  const auto commit = repository.resolve(name);
  if (!commit) throw InputError(fmt::format(R"("{}" is not a commit in this repository)", printable(name)));
  return {*commit, name};
}

}  // namespace

LocalJob::LocalJob(CLI::App& command) {
  add_repeatable(command, "--suite", job_.suites,
                 "Only suites whose names match, even those that run on request");
  add_measuring_options(command, job_);
  command
      .add_option("--cache-dir", job_.cache_folder,
                  "Where builds are kept; by default under ~/.cache/benchgate")
      ->type_name("FOLDER");
  command.add_flag("--rebuild", job_.rebuild, "Build from scratch, as after a change outside the repository");
}

JobSpec LocalJob::measuring(const std::string& current) const {
  const Git repository = Git::containing(".");
  JobSpec job = job_;
  job.repository = repository.folder();
  job.workspace = WorkspaceKind::in_place;
  const fs::path caches =
      job.cache_folder.empty() ? user_folder("XDG_CACHE_HOME", ".cache") : fs::absolute(job.cache_folder);
  job.cache_folder = fs::weakly_canonical(caches) / folder_name_for(repository.folder());
  job.working_tree = current.empty();
  if (job.working_tree && !repository.resolve("HEAD"))
    throw InputError("this branch has no commit to compare with; commit your work first");
  job.revision.current = resolve_revision(repository, job.working_tree ? "HEAD" : current);
  if (job.working_tree) {
    job.revision.current.label = "working tree";
    job.revision.current.modified = !repository.files_changed_since(job.revision.current.commit).empty();
  }
  return job;
}

JobSpec LocalJob::comparing(const std::string& previous, const std::string& current) const {
  JobSpec job = measuring(current);
  const Git repository(job.repository);
  const auto base = previous.empty() ? fork_point(repository, job.revision.current.commit)
                                     : resolve_revision(repository, previous);
  if (!base) {
    throw InputError(
        "cannot tell where this work left the default branch; name the previous revision, as in: benchgate "
        "run HEAD~1");
  }
  job.revision.previous = *base;
  return job;
}

fs::path fresh_log_folder(const JobSpec& job) {
  constexpr std::size_t kept_runs = 10;
  const fs::path logs = fs::path(job.cache_folder) / job_files::logs;
  fs::create_directories(logs);
  std::set<fs::path> earlier(fs::directory_iterator(logs), fs::directory_iterator{});
  for (; earlier.size() >= kept_runs; earlier.erase(earlier.begin())) remove_tree(*earlier.begin());
  return logs / fmt::format("{}-{}", std::time(nullptr), ::getpid());
}

}  // namespace benchgate::cli
