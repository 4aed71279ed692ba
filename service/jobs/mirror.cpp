#include "jobs/mirror.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/system/crypto.hpp"
#include "core/system/locks.hpp"
#include "core/util/text.hpp"
#include "measure/workspace/cache_layout.hpp"
#include "measure/workspace/large_files.hpp"
#include "reporting/forge/remote_url.hpp"

namespace benchgate {
namespace {

/// A git that was killed leaves these, and every later one would refuse to work.
void remove_stale_locks(const fs::path& repository) {
  std::vector<fs::path> files(fs::directory_iterator(repository), fs::directory_iterator{});
  std::error_code missing;
  files.insert(files.end(), fs::recursive_directory_iterator(repository / "refs", missing),
               fs::recursive_directory_iterator{});
  for (const fs::path& file : files) {
    if (file.extension() == ".lock") fs::remove(file, missing);
  }
}

}  // namespace

Mirror::Mirror(const Settings& settings, const RepositorySettings& repository, GitHub* github)
    : settings_(settings),
      repository_(repository.name),
      github_(github),
      url_(repository.clone_url),
      git_(settings.mirror_folder(repository.name)) {}

Mirror Mirror::for_submodule(const std::string& url, bool with_token) const {
  Mirror copy = *this;
  copy.url_ = url;
  copy.is_submodule_ = true;
  if (!with_token) copy.github_ = nullptr;
  // What the token fetched must not be there for a job that may not use the token.
  copy.git_ = Git(fs::path(git_.folder()).concat(".submodules") /
                  (folder_name_for(url) + (with_token ? "-own.git" : ".git")));
  return copy;
}

std::string Mirror::contact(std::vector<std::string> arguments) const {
  try {
    Environment environment{{"LC_ALL", "C"}};
    if (github_ != nullptr && origin_of(url_) == origin_of(settings_.forge->access.web_url)) {
      environment.insert({{"GIT_CONFIG_COUNT", "1"},
                          {"GIT_CONFIG_KEY_0", fmt::format("http.{}/.extraHeader", origin_of(url_))},
                          {"GIT_CONFIG_VALUE_0",
                           "Authorization: Basic " +
                               base64("x-access-token:" + github_->connection().token_for(repository_))}});
    } else if (is_submodule_ && settings_.forge) {
      // Nor may the server's user lend its own credentials.
      environment.insert(
          {{"GIT_CONFIG_COUNT", "1"}, {"GIT_CONFIG_KEY_0", "credential.helper"}, {"GIT_CONFIG_VALUE_0", ""}});
    }
    fs::create_directories(git_.folder());
    return Git(git_.folder(), environment).run(std::move(arguments));
  } catch (const std::runtime_error& error) {
    // A clone_url may hold a password, and git may repeat it.
    const std::string message = without_credentials(error.what(), url_);
    const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
    throw FetchFailure(message,
                       says("not our ref") || says("find remote ref") ||
                           (is_submodule_ && (says("not found") || says("could not read Username"))));
  }
}

void Mirror::fetch(std::vector<std::string> options, const std::string& refspec) const {
  fs::create_directories(git_.folder());
  FileLock lock(cache_layout::lock_of(git_.folder()));
  lock.acquire(FileLock::Access::exclusive, [] {});
  remove_stale_locks(git_.folder());
  git_.run({"init", "--quiet", "--bare"});
  options.insert(options.begin(), {"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"});
  options.insert(options.end(), {"--", url_, refspec});
  contact(std::move(options));
}

void Mirror::fetch_branches() const {
  fetch({"--prune", "--update-shallow"}, "+refs/heads/*:refs/heads/*");
}

void Mirror::fetch_tags() const {
  fetch({"--prune", "--update-shallow"}, "+refs/tags/*:refs/tags/*");
}

void Mirror::fetch_large_files(const std::string& commit) const {
  // Without git-lfs, the job finds them missing, and says so in its report.
  if (commit.empty() || !uses_large_files(git_, commit) || !git_.query({"lfs", "version"})) return;
  try {
    contact({"lfs", "fetch", url_.starts_with('/') ? "file://" + url_ : url_, commit});
  } catch (const FetchFailure& failure) {
    // Likewise for a file that nobody pushed. An outage is worth another try.
    const std::string message = lower_case(failure.what());
    const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
    if (!says("not exist") && !says("not found") && !says("missing object") && !says("[404]")) throw;
  }
}

bool Mirror::has_whole(const std::string& commit) const {
  if (!fs::exists(git_.folder() / "objects") || !git_.resolve(commit)) return false;
  try {
    git_.run({"rev-list", "--objects", "--quiet", commit, "--not", "--all"});
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

void Mirror::fetch_commit(const std::string& commit, std::int64_t pull_request) const {
  if (has_whole(commit)) return;
  try {
    is_submodule_ ? fetch({"--depth=1"}, fmt::format("+{0}:refs/pinned/{0}", commit))
                  : fetch({"--update-shallow"}, commit);
  } catch (const FetchFailure&) {
    // Not every server hands out commits by their ids.
    pull_request > 0 ? fetch({"--update-shallow"}, fmt::format("refs/pull/{}/head", pull_request))
                     : fetch_branches();
  }
  if (!has_whole(commit))
    throw FetchFailure(
        fmt::format("{} does not have the commit {}", without_credentials(url_, url_), short_commit(commit)),
        true);
}

std::string Mirror::list_remote(const std::string& pattern) const {
  return contact({"ls-remote", "--symref", "--", url_, "HEAD", pattern});
}

std::string Mirror::tip_of(const std::string& branch) const {
  // Looked up in a list, so that a name is never read as a revision expression.
  for (const Branch& candidate : git_.branches()) {
    if (candidate.name == branch) return candidate.commit;
  }
  throw std::runtime_error(fmt::format("the branch {} does not exist", printable(branch)));
}

}  // namespace benchgate
