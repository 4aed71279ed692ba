#include "core/system/git.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/system/process.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string without_last_newline(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace

Git::Git(fs::path folder, std::map<std::string, std::string> environment)
    : folder_(std::move(folder)), environment_(std::move(environment)) {
  environment_["GIT_TERMINAL_PROMPT"] = "0";
  environment_["GIT_OPTIONAL_LOCKS"] = "0";
}

Git Git::containing(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw InputError(printable(folder.string()) + ": no such folder");
  const Git inside(fs::canonical(folder));
  if (const auto top = inside.query({"rev-parse", "--show-toplevel"})) return Git(*top);
  const Completion bare = inside.attempt({"rev-parse", "--absolute-git-dir"});
  if (bare.succeeded()) return Git(without_last_newline(bare.output));
  throw InputError(fmt::format("{} is not in a git repository that can be used: {}",
                               printable(inside.folder().string()), trim(log_tail(bare.log))));
}

Completion Git::attempt(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"git", "-c", "core.hooksPath=/dev/null", "-c", "gc.autoDetach=false",
                                       "-c", "diff.autoRefreshIndex=false"});
  return run_process({.arguments = std::move(arguments),
                      .folder = folder_,
                      .environment = environment_,
                      .timeout = std::chrono::minutes(30)});
}

std::optional<std::string> Git::query(std::vector<std::string> arguments) const {
  Completion git = attempt(std::move(arguments));
  return git.succeeded() ? std::optional(without_last_newline(std::move(git.output))) : std::nullopt;
}

std::string Git::run(std::vector<std::string> arguments) const {
  const std::string action = arguments.at(0);
  Completion git = attempt(std::move(arguments));
  if (git.succeeded()) return without_last_newline(std::move(git.output));
  throw std::runtime_error(fmt::format("git {} {}: {}", action, git.describe(), trim(log_tail(git.log))));
}

std::optional<std::string> Git::resolve(const std::string& revision) const {
  const auto id = query({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  return id && is_commit_id(*id) ? id : std::nullopt;
}

std::optional<std::string> Git::merge_base(const std::string& a, const std::string& b) const {
  return query({"merge-base", a, b});
}

std::optional<std::string> Git::first_parent(const std::string& commit) const {
  const auto lines = split(run({"cat-file", "commit", commit}), '\n');
  return lines.size() > 1 && lines[1].starts_with("parent ") ? std::optional(lines[1].substr(7))
                                                             : std::nullopt;
}

bool Git::is_shallow() const {
  return query({"rev-parse", "--is-shallow-repository"}) == "true";
}

std::string Git::tree_of(const std::string& commit) const {
  return run({"rev-parse", commit + "^{tree}"});
}

std::optional<std::string> Git::file_at(const std::string& commit, const std::string& path) const {
  constexpr int most_links = 8;
  std::string place = path;
  for (int links = 0; links <= most_links; ++links) {
    // Listing first tells an absent file from a repository that cannot be read.
    const std::string entry = run({"ls-tree", commit, "--", place});
    if (entry.empty()) return std::nullopt;
    std::string text = blob(commit + ':' + place);
    if (!entry.starts_with("120000")) return text;
    place = (fs::path(place).parent_path() / text).lexically_normal();
    if (place.starts_with('/') || place.starts_with("../")) break;
  }
  throw InputError(fmt::format("in {}, {} is a link that leads to no file of the repository",
                               short_commit(commit), printable(path)));
}

std::string Git::blob(const std::string& id) const {
  Completion git = attempt({"cat-file", "blob", id});
  if (!git.succeeded() || git.output.size() > limits::result_file_bytes)
    throw std::runtime_error(
        fmt::format("git cannot read the file {}, or it is too large", short_commit(id)));
  return std::move(git.output);
}

std::vector<std::string> Git::remotes() const {
  std::vector<std::string> names = split(run({"remote"}), '\n');
  std::ranges::stable_partition(names, [](const std::string& name) { return name == "origin"; });
  return names;
}

std::vector<std::string> Git::tips_of(const std::string& branch) const {
  std::vector<std::string> tips;
  const auto add = [&](const std::string& prefix) {
    if (const auto tip = resolve(prefix + branch)) tips.push_back(*tip);
  };
  for (const std::string& remote : remotes()) add("refs/remotes/" + remote + '/');
  add("refs/heads/");
  return tips;
}

bool Git::is_single_branch() const {
  const auto refspecs = query({"config", "--get-regexp", R"(^remote\..*\.fetch$)"});
  return refspecs && refspecs->find('*') == std::string::npos;
}

std::optional<std::string> Git::known_default_branch() const {
  for (const std::string& remote : remotes()) {
    const std::string prefix = "refs/remotes/" + remote + '/';
    const auto head = query({"symbolic-ref", "--quiet", prefix + "HEAD"});
    if (head && head->starts_with(prefix)) return head->substr(prefix.size());
  }
  std::string current = query({"branch", "--show-current"}).value_or("");
  if (query({"rev-parse", "--is-bare-repository"}) == "true" && resolve("HEAD")) return current;
  const std::string chosen = query({"config", "--local", "init.defaultBranch"}).value_or("");
  const std::string habit = query({"config", "init.defaultBranch"}).value_or("");
  for (const std::string& name :
       std::vector<std::string>{chosen, "main", "master", habit, "trunk", "develop"}) {
    if (!name.empty() && !tips_of(name).empty()) return name;
  }
  // The only branch that was fetched may be any of its remote's.
  const bool is_alone = !current.empty() && !is_shallow() && run({"for-each-ref", "refs/remotes/"}).empty() &&
                        trim(run({"for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/"})) == current;
  return is_alone ? std::optional(current) : std::nullopt;
}

std::string Git::default_branch() const {
  const auto known = known_default_branch();
  return known ? *known : query({"branch", "--show-current"}).value_or("");
}

std::optional<std::string> Git::origin_url() const {
  return query({"remote", "get-url", "origin"});
}

std::vector<Branch> Git::branches() const {
  std::vector<Branch> found;
  const auto listing = run(
      {"for-each-ref", "--format=%(refname:lstrip=2) %(objectname) %(committerdate:unix)", "refs/heads/"});
  for (const auto& line : split(listing, '\n')) {
    const auto fields = split(line, ' ');
    if (fields.size() == 3) found.push_back({fields[0], fields[1], std::stoll(fields[2])});
  }
  return found;
}

std::vector<Commit> Git::first_parent_line(const std::string& tip, std::size_t most) const {
  std::int64_t depth = std::stoll(run({"rev-list", "--first-parent", "--count", tip}));
  const auto listing = run({"log", "--first-parent", "--no-show-signature", "-z",
                            "--format=%H%n%P%n%ct%n%cn%n%s", fmt::format("--max-count={}", most), tip, "--"});
  std::vector<Commit> line;
  for (const auto& record : split(listing, '\0')) {
    auto fields = split(record, '\n');
    fields.resize(5);
    const auto time = static_cast<std::int64_t>(parse_number(fields[2]).value_or(0));
    line.push_back(
        {fields[0], split(fields[1], ' '), abbreviate(printable(fields[4]), 500), time, --depth, fields[3]});
  }
  return line;
}

std::vector<std::string> Git::files_changed_since(const std::string& commit) const {
  // Unlike a list of names, --numstat leaves out files that were only touched.
  std::vector<std::string> files = split(run({"ls-files", "-z", "--others", "--exclude-standard"}), '\0');
  for (const auto& record : split(run({"diff", "-z", "--numstat", "--no-renames", commit, "--"}), '\0')) {
    files.push_back(record.substr(record.find('\t', record.find('\t') + 1) + 1));
  }
  std::map<std::string, std::string> submodules = submodules_at(commit);
  // One that is new has no commit to compare with.
  for (const std::string& file : files)
    submodules.try_emplace(file.substr(0, file.find_last_not_of('/') + 1));
  for (const auto& [path, pinned] : submodules) {
    if (fs::is_symlink(folder_ / path) || !fs::exists(folder_ / path / ".git")) continue;
    const Git inner(folder_ / path);
    for (const std::string& file :
         !pinned.empty() && inner.resolve(pinned) ? inner.files_changed_since(pinned) : inner.working_files())
      files.push_back(path + '/' + file);
  }
  return files;
}

std::vector<std::string> Git::working_files() const {
  return split(run({"ls-files", "-z", "--cached", "--others", "--exclude-standard"}), '\0');
}

std::map<std::string, std::string> Git::submodules_at(const std::string& commit) const {
  constexpr std::string_view gitlink = "160000 commit ";
  std::map<std::string, std::string> submodules;
  for (const auto& entry : split(run({"ls-tree", "-r", "-z", commit}), '\0')) {
    const auto tab = entry.find('\t');
    if (entry.starts_with(gitlink)) {
      submodules[entry.substr(tab + 1)] = entry.substr(gitlink.size(), tab - gitlink.size());
    }
  }
  return submodules;
}

}  // namespace benchgate
