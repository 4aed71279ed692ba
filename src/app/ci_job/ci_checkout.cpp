#include "app/ci_job/ci_checkout.hpp"

#include <cstdlib>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/model/job.hpp"
#include "core/model/project.hpp"
#include "core/system/crypto.hpp"
#include "core/system/secrets.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "measure/workspace/checkout.hpp"
#include "measure/workspace/large_files.hpp"
#include "reporting/forge/http_client.hpp"
#include "reporting/forge/remote_url.hpp"

namespace benchgate {
namespace {

/// Git for a folder of the checkout. The token goes only to the forge, and only if the checkout step left no
/// credentials behind. A runner's own credential helper may read any of the withheld variables.
Git with_access(const fs::path& folder, const std::optional<ForgeAccess>& forge) {
  Environment access = withheld_variables();
  const std::string site = forge ? origin_of(forge->web_url) : "";
  const Git plain(folder);
  const std::string origin = plain.origin_url().value_or("");
  if (site.empty() || plain.query({"config", "--get-urlmatch", "http.extraHeader",
                                   origin_of(origin) == site ? origin : site}))
    return Git(folder, access);
  const auto own = int(parse_number(environment_variable("GIT_CONFIG_COUNT").value_or("")).value_or(0));
  access["GIT_CONFIG_COUNT"] = std::to_string(own + 1);
  access[fmt::format("GIT_CONFIG_KEY_{}", own)] = fmt::format("http.{}/.extraHeader", site);
  access[fmt::format("GIT_CONFIG_VALUE_{}", own)] =
      "Authorization: Basic " + base64("x-access-token:" + forge->token);
  return Git(folder, access);
}

/// A checkout step fetches a submodule with an SSH address over the web, and leaves no key behind.
std::optional<std::string> web_address(const Git& submodule, const std::optional<ForgeAccess>& forge) {
  const auto remote = parse_remote(submodule.origin_url().value_or(""));
  if (!remote || remote->is_web) return std::nullopt;
  const std::string site = forge ? forge->web_url : environment_variable("GITHUB_SERVER_URL").value_or("");
  const auto home = parse_remote(site);
  return (home && home->host == remote->host ? site : remote->site) + '/' + remote->path;
}

}  // namespace

TrustedCheckout::TrustedCheckout() {
  struct stat facts{};
  if (::stat(".", &facts) != 0 || facts.st_uid == ::geteuid()) return;
  // Older versions of git take this setting only from a file.
  const fs::path file = folder_.path() / "gitconfig";
  const Git writer(folder_.path());
  const auto own = environment_variable("GIT_CONFIG_GLOBAL");
  for (const std::string& path :
       own ? std::vector{*own} : std::vector<std::string>{"~/.config/git/config", "~/.gitconfig"})
    writer.run({"config", "--file", file, "--add", "include.path", path});
  writer.run({"config", "--file", file, "--add", "safe.directory", "*"});
  ::setenv("GIT_CONFIG_GLOBAL", file.c_str(), 1);
}

CiCheckout::CiCheckout(const Git& repository, const Credentials& credentials)
    : forge_(credentials.forge), git_(with_access(repository.folder(), forge_)) {}

std::string CiCheckout::fetch(const std::string& source, const std::string& remote) const {
  // A colon would make it write to a ref.
  if (source.find_first_of(":*") != std::string::npos || source.starts_with('+'))
    throw InputError(fmt::format(R"("{}" is not a commit in this repository)", printable(source)));
  std::vector<std::string> arguments{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
                                     "--",    remote,    source};
  // A depth would make a whole clone shallow.
  if (git_.is_shallow()) arguments.insert(arguments.begin() + 1, "--depth=1");
  try {
    git_.run(arguments);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("cannot fetch {}, which the comparison needs: {}", printable(source), error.what()));
  }
  return git_.resolve("FETCH_HEAD").value();
}

std::string CiCheckout::commit_named(const std::string& name) const {
  if (const auto commit = git_.resolve(name)) return *commit;
  const std::size_t steps = name.find_first_of("~^");
  if (steps == std::string::npos) return fetch(name.starts_with("origin/") ? name.substr(7) : name);
  const std::string start = commit_named(name.substr(0, steps));
  if (git_.is_shallow())
    git_.run({"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--unshallow", "origin", start});
  if (const auto commit = git_.resolve(start + name.substr(steps))) return *commit;
  throw InputError(fmt::format(R"("{}" is not a commit in this repository)", printable(name)));
}

std::string CiCheckout::head_of(const CiEvent& event) const {
  const bool is_pull_request = event.kind == CiEvent::Kind::pull_request && event.pull_request > 0;
  if (event.head.empty())
    return is_pull_request ? fetch(pull_request_ref(event, "head")) : commit_named("HEAD");
  try {
    return commit_named(event.head);
  } catch (const std::runtime_error&) {
    // Not every server hands out commits by their ids.
    if (!is_pull_request || fetch(pull_request_ref(event, "head")) != event.head) throw;
    return event.head;
  }
}

std::string CiCheckout::default_branch() const {
  constexpr std::string_view prefix = "ref: refs/heads/";
  const std::string listing = git_.query({"ls-remote", "--symref", "origin", "HEAD"}).value_or("");
  if (listing.starts_with(prefix)) return listing.substr(prefix.size(), listing.find('\t') - prefix.size());
  if (const auto known = git_.known_default_branch()) return *known;
  throw InputError("origin does not say which branch is its default; name the previous revision");
}

Revision CiCheckout::target_of(const CiEvent& event) const {
  if (event.target_branch.empty() && event.pull_request > 0) {
    // The first parent of the forge's test merge is the tip of a target that nothing else has named.
    const bool has_merge =
        !git_.query({"ls-remote", "origin", pull_request_ref(event, "merge")}).value_or("").empty();
    if (const auto tip =
            has_merge ? git_.first_parent(fetch(pull_request_ref(event, "merge"))) : std::nullopt)
      return {commit_named(*tip)};
  }
  const std::string& branch = event.target_branch.empty() ? event.default_branch : event.target_branch;
  return {fetch("refs/heads/" + branch, event.target_url.empty() ? "origin" : event.target_url), branch};
}

std::string CiCheckout::merge_base(const std::string& head, const std::string& target,
                                   const std::string& target_remote) const {
  for (int depth = 32;; depth *= 8) {
    const auto base = git_.merge_base(target, head);
    // Where the history is cut, a commit seems to have no parents, and a later merge base may lie behind it.
    const bool is_whole = !git_.is_shallow() || depth > 1'000'000;
    if (base && (is_whole || git_.run({"rev-list", "--max-parents=0", head, target, '^' + *base}).empty()))
      return *base;
    if (is_whole)
      throw InputError(fmt::format("{} shares no history with the target branch", short_commit(head)));
    for (const auto& [remote, commit] :
         {std::pair<std::string, std::string>("origin", head), {target_remote, target}})
      git_.run({"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", fmt::format("--depth={}", depth),
                "--", remote, commit});
  }
}

Revision CiCheckout::fork_from(const Revision& target, const std::string& head,
                               const std::string& target_remote) const {
  std::string base = merge_base(head, target.commit, target_remote);
  if (base == head) {
    // It has been merged, so the target is taken as it was before that.
    const auto later =
        split(git_.run({"rev-list", "--first-parent", "--ancestry-path", head + ".." + target.commit}), '\n');
    if (const auto before =
            later.empty() || later.back().empty() ? std::nullopt : git_.first_parent(later.back()))
      base = merge_base(head, commit_named(*before), target_remote);
  }
  // After a fast-forward, or if the branch has nothing of its own, only its last commit is known.
  return base == head ? Revision{pushed_over({}, head)} : Revision{base, target.label};
}

bool CiCheckout::is_merged(const std::string& commit) const {
  const auto branch = git_.known_default_branch();
  const auto tip = branch ? git_.resolve("refs/remotes/origin/" + *branch) : std::nullopt;
  return tip && git_.merge_base(*tip, commit) == commit;
}

/// The branch's earlier tip, so that no commit of the push goes unmeasured, or else the parent.
std::string CiCheckout::pushed_over(const CiEvent& event, const std::string& head) const {
  std::string oldest = head;
  try {
    if (!event.before.empty() && event.before != head) return commit_named(event.before);
  } catch (const std::runtime_error&) {
    // A forced push may have taken it away. Then the push starts below the first commit that it brought.
    if (event.first_pushed.empty()) throw;
    oldest = commit_named(event.first_pushed);
  }
  const auto parent = git_.first_parent(oldest);
  return parent ? commit_named(*parent) : "";
}

void CiCheckout::fetch_submodules(const Git& parent, const std::string& commit) const {
  for (const auto& [path, pinned] : parent.submodules_at(commit)) {
    if (!fs::exists(parent.folder() / path / ".git")) continue;
    const Git inner = with_access(parent.folder() / path, forge_);
    const auto fetch_from = [&](const std::string& remote) {
      return std::vector<std::string>{"fetch",
                                      "--quiet",
                                      "--no-tags",
                                      "--no-recurse-submodules",
                                      inner.is_shallow() ? "--depth=1" : "--quiet",
                                      "--",
                                      remote,
                                      pinned};
    };
    if (!inner.resolve(pinned) && !inner.query(fetch_from("origin")))
      inner.run(fetch_from(web_address(inner, forge_).value_or("origin")));
    fetch_missing_files(inner, pinned);
    fetch_submodules(inner, pinned);
  }
}

void CiCheckout::fetch_whole(const std::string& commit) const {
  fetch_missing_files(git_, commit_named(commit));
  fetch_submodules(git_, commit);
  // The job may not use the token. If this fails, it says which file is missing.
  if (uses_large_files(git_, commit)) git_.query({"lfs", "fetch", "origin", commit});
}

CiCommits CiCheckout::find_commits(CiEvent& event, const Sides<std::string>& given) const {
  CiCommits found;
  auto& [previous, current] = found.revision;
  current =
      given.current.empty() ? Revision{head_of(event)} : Revision{commit_named(given.current), given.current};
  const bool needs_target = event.kind != CiEvent::Kind::push || !event.branch.empty();
  if (event.default_branch.empty() && needs_target && event.target_branch.empty())
    event.default_branch = default_branch();
  if (needs_target && !event.is_on_default_branch()) {
    previous = target_of(event);
    found.policy_commit = previous.commit;
  }
  if (!given.previous.empty()) {
    previous = {commit_named(given.previous), given.previous};
    if (event.system == CiSystem::none && found.policy_commit.empty() && !is_merged(current.commit))
      found.policy_commit = previous.commit;
  } else if (found.policy_commit.empty() || event.kind == CiEvent::Kind::merge_queue) {
    previous = {pushed_over(event, current.commit)};
  } else {
    previous = fork_from(previous, current.commit, event.target_url.empty() ? "origin" : event.target_url);
  }
  for (const Side side : both_sides) {
    if (!found.revision[side].commit.empty()) fetch_whole(found.revision[side].commit);
  }
  return found;
}

}  // namespace benchgate
