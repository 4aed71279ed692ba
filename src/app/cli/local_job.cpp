#include "app/cli/local_job.hpp"

#include <algorithm>
#include <ctime>
#include <set>

#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/lineage.hpp"
#include "core/model/report_checks.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/plan/project_files.hpp"

namespace benchgate::cli {
namespace {

Revision resolve_revision(const Git& repository, const std::string& name) {
  const auto commit = repository.resolve(name);
  if (!commit) throw InputError(fmt::format(R"("{}" is not a commit in this repository)", printable(name)));
  return {*commit, name};
}

[[noreturn]] void refuse_base(const std::string& cause, const std::string& remedy) {
  throw InputError(
      fmt::format("cannot tell where this work left the default branch: {}. Name the previous revision, as "
                  "in `benchgate run HEAD~1`, or {}",
                  cause, remedy));
}

/// Never the branch itself for want of a better, since that would pass any change.
Revision find_base(const Git& repository, const Revision& current) {
  const bool is_shallow = repository.is_shallow();
  const bool is_partial = is_shallow || repository.is_single_branch();
  const auto remotes = repository.remotes();
  const std::string fetch = fmt::format(
      "fetch the rest: git fetch {0}{1} '+refs/heads/*:refs/remotes/{1}/*' && git remote set-head {1} --auto",
      is_shallow ? "--unshallow " : "", remotes.empty() ? "origin" : printable(remotes.front()));
  const auto branch = repository.known_default_branch();
  if (!branch && is_partial)
    refuse_base("this clone has only a part of the repository, and not that branch", fetch);
  if (!branch)
    refuse_base("no branch is marked as that, or has a usual name",
                "say which it is: git config init.defaultBranch NAME");
  const auto base = fork_point(repository, current.commit);
  if (!base && is_partial) refuse_base("this clone's history stops short of it", fetch);
  if (!base) refuse_base("it shares no commit with " + printable(*branch), "rebase it");
  if (is_partial && base->commit == current.commit && !current.modified)
    refuse_base("this clone has only a part of the repository, in which both sides would be the same commit",
                fetch);
  return *base;
}

void confine(JobSpec& job) {
  job.sandbox.mode = SandboxMode::required;
  job.workspace = WorkspaceKind::shared;
  job.trust = {"sandboxed previous", "sandboxed current"};
  for (std::string& mount : job.sandbox.mounts) mount = fs::absolute(mount).lexically_normal();
}

Shard parse_shard(const std::string& text) {
  const auto parts = split(text, '/');
  const auto number = [&](std::size_t i) {
    return parts.size() == 2 && parts[i].find_first_not_of("0123456789") == std::string::npos
               ? parse_number(parts[i]).value_or(0)
               : 0;
  };
  if (number(0) < 1 || number(0) > number(1) || number(1) > most_shards)
    throw InputError(
        fmt::format(R"("{}" is not a shard; write it like 2/4, counting from 1, with at most {} shards)",
                    printable(text), most_shards));
  return {int(number(0)), int(number(1))};
}

/// Empty unless the folder is a checkout.
std::string commit_in(const std::string& folder) {
  return !folder.empty() && fs::exists(fs::path(folder) / ".git") ? Git(folder).resolve("HEAD").value_or("")
                                                                  : "";
}

void check_built_folders(const JobSpec& job) {
  if (!job.built_folder.previous.empty() && job.built_folder.previous == job.built_folder.current)
    throw InputError("--previous-dir and --current-dir are the same folder");
  for (const Side side : both_sides) {
    const std::string commit = commit_in(job.built_folder[side]);
    if (commit.empty() || commit == job.revision[side].commit) continue;
    throw InputError(fmt::format(
        "--{0}-dir is a checkout of {1}, but the {0} commit is {2}; build that, or name the revisions",
        name_of(side), short_commit(commit), short_commit(job.revision[side].commit)));
  }
}

ConfigFile read_config(const fs::path& file, std::string name) {
  return {std::move(name), read_file(file, limits::config_file_bytes)};
}

/// Empty for a file elsewhere. Links are followed only up to the checkout, since the change could have made
/// one inside it.
fs::path path_in_checkout(const fs::path& file, const Git& repository) {
  fs::path folder;
  for (const fs::path& part : file) {
    folder /= part;
    if (std::error_code absent; fs::equivalent(folder, repository.folder(), absent))
      return file.lexically_relative(folder);
  }
  return {};
}

/// A change must not set its own rules, so a file that the repository tracks is taken from the target branch.
ConfigFile ruling_config(const std::string& name, const JobSpec& job, const Git& repository) {
  const fs::path path = path_in_checkout((fs::current_path() / name).lexically_normal(), repository);
  if (path.empty()) return read_config(name, name);
  const auto text_at = [&](const std::string& commit) {
    return commit.empty() ? std::nullopt : repository.file_at(commit, path);
  };
  if (const auto text = text_at(job.policy_commit)) return {name, *text};
  ConfigFile config = read_config(name, name);
  config.is_new = text_at(job.revision.current.commit) &&
                  (!job.policy_commit.empty() || !text_at(job.revision.previous.commit));
  // So does a change that moves the submodule in which it lies.
  for (const auto& [folder, pinned] : repository.submodules_at(job.revision.current.commit)) {
    if (!job.policy_commit.empty() && path.string().starts_with(folder + '/'))
      config.is_new = repository.submodules_at(job.policy_commit)[folder] != pinned;
  }
  return config;
}

/// The nearest folder that has a benchgate.toml, in the first of the commits that has any.
std::string committed_project_folder(const Git& repository, const std::vector<std::string>& commits) {
  for (const std::string& commit : commits) {
    const auto folder = nearest_folder(current_folder_in(repository), [&](const std::string& one) {
      return !commit.empty() && repository.file_at(commit, project_file_in(one));
    });
    if (folder) return *folder;
  }
  return {};
}

/// Commits may be older than the file.
void borrow_working_config(JobSpec& job) {
  const Git repository(job.repository);
  const std::string path = project_file_in(job.project_folder);
  const auto has_file = [&](Side side) {
    const std::string& commit = job.revision[side].commit;
    return !commit.empty() && repository.file_at(commit, path);
  };
  if (job.working_tree || !fs::exists(repository.folder() / path) ||
      std::ranges::any_of(both_sides, has_file))
    return;
  job.config = read_config(repository.folder() / path, project_file);
  job.notes.push_back(
      fmt::format("The working tree's {} was used, since no measured commit has one.", printable(path)));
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
  command
      .add_option("--config", config_,
                  "The configuration for both sides, in place of their own benchgate.toml")
      ->type_name("FILE");
  command.add_flag("--rebuild", job_.rebuild, "Build from scratch, as after a change outside the repository");
}

void LocalJob::add_comparing_options(CLI::App& command) {
  add_threshold_option(command, job_.threshold);
  auto* sandbox =
      command.add_flag("--sandbox", sandboxed_, "Confine the project's commands, as the server does");
  command.add_option("--mount", job_.sandbox.mounts, "Another folder that they may read")
      ->allow_extra_args(false)
      ->check(CLI::ExistingPath.description(""))
      ->type_name("FOLDER")
      ->needs(sandbox);
  add_parsed(command, "--shard", job_.shard, parse_shard,
             "Measure only this machine's part of the suites, such as 2/4")
      ->type_name("K/N");
  for (const Side side : both_sides) {
    command
        .add_option(fmt::format("--{}-dir", name_of(side)), job_.built_folder[side],
                    fmt::format("The {} side, already built", name_of(side)))
        ->check(CLI::ExistingDirectory.description(""))
        ->type_name("FOLDER");
  }
}

JobSpec LocalJob::for_commits(const Sides<Revision>& revision, const std::string& policy_commit,
                              const Git& repository) const {
  JobSpec job = with_current(revision.current.commit);
  job.revision = revision;
  job.policy_commit = policy_commit;
  if (config_.empty()) {
    // The target branch comes first, so that a change cannot escape its rules by adding or deleting a file.
    // In a partial clone this also fetches the rules, which the job could not do without the token.
    job.project_folder = committed_project_folder(
        repository, {policy_commit, revision.current.commit, revision.previous.commit});
  } else {
    job.config = ruling_config(config_, job, repository);
  }
  check_built_folders(job);
  return job;
}

JobSpec LocalJob::with_current(const std::string& current) const {
  const Git repository = Git::containing(".");
  JobSpec job = job_;
  job.repository = repository.folder();
  job.workspace = WorkspaceKind::in_place;
  if (sandboxed_) confine(job);
  for (const Side side : both_sides) {
    if (!job.built_folder[side].empty()) job.built_folder[side] = fs::canonical(job.built_folder[side]);
  }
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

void LocalJob::choose_config(JobSpec& job) const {
  if (!config_.empty()) {
    job.config = read_config(config_, config_);
    return;
  }
  const Git repository(job.repository);
  const auto folder = working_project_folder(repository, current_folder_in(repository));
  job.project_folder = folder ? *folder
                              : committed_project_folder(
                                    repository, {job.revision.current.commit, job.revision.previous.commit});
  borrow_working_config(job);
}

JobSpec LocalJob::measuring(const std::string& current) const {
  JobSpec job = with_current(current);
  choose_config(job);
  return job;
}

JobSpec LocalJob::varying(const std::string& revision, const Variation& variation) const {
  if (!job_.built_folder.previous.empty() || !job_.built_folder.current.empty())
    throw InputError("--vary builds each side itself, so it takes no --previous-dir or --current-dir");
  JobSpec job = measuring(revision);
  // A commit's builds can be reused.
  job.working_tree = job.revision.current.modified;
  // So that each value has a `{cache}` of its own too.
  job.workspace = WorkspaceKind::shared;
  job.revision.previous = job.revision.current;
  job.revision.previous.setting = variation.setting(0);
  job.revision.current.setting = variation.setting(variation.values.size() - 1);
  return job;
}

JobSpec LocalJob::comparing(const std::string& previous, const std::string& current) const {
  // A folder that is a checkout says which commit it has.
  const auto or_built = [&](const std::string& name, Side side) {
    return name.empty() ? commit_in(job_.built_folder[side]) : name;
  };
  JobSpec job = with_current(or_built(current, Side::current));
  const Git repository(job.repository);
  const std::string base = or_built(previous, Side::previous);
  const bool is_unknown = base.empty() && !job.built_folder.previous.empty();
  job.revision.previous = is_unknown ? Revision{job.revision.current.commit, job_.built_folder.previous, true}
                          : base.empty() ? find_base(repository, job.revision.current)
                                         : resolve_revision(repository, base);
  job.may_fall_back = base.empty();
  check_built_folders(job);
  if (job.built_folder.previous.empty() && job.built_folder.current.empty() &&
      job.revision.previous.commit == job.revision.current.commit && !job.revision.current.modified)
    job.notes.emplace_back(
        "Both sides are the same commit. To measure a change, name an earlier one, as in: benchgate run "
        "HEAD~1");
  choose_config(job);
  return job;
}

fs::path fresh_log_folder(const JobSpec& job, CheckoutLife life) {
  claim_cache(job.cache_folder, job.repository, life);
  constexpr std::size_t kept_runs = 10;
  const fs::path logs = fs::path(job.cache_folder) / job_files::logs;
  fs::create_directories(logs);
  std::set<fs::path> earlier(fs::directory_iterator(logs), fs::directory_iterator{});
  for (; earlier.size() >= kept_runs; earlier.erase(earlier.begin())) remove_tree(*earlier.begin());
  return logs / fmt::format("{}-{}", std::time(nullptr), ::getpid());
}

}  // namespace benchgate::cli
