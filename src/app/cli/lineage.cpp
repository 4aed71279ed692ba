#include "app/cli/lineage.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate::cli {
namespace {

/// How far back a baseline is looked for.
constexpr std::size_t longest_line = 2000;

std::string commit_named(const std::optional<Git>& git, const std::string& name, const char* option) {
  if (const auto id = git ? git->resolve(name) : std::nullopt) return *id;
  if (is_commit_id(name)) return name;
  throw InputError(
      fmt::format(R"({}; give {} a full commit id)",
                  git ? fmt::format(R"("{}" is not a commit in this repository)", printable(name))
                      : "this is not a git repository",
                  option));
}

bool is_on_default_branch(const Git& repository, const Commit& commit) {
  const auto tips = repository.tips_of(repository.default_branch());
  return tips.empty() || std::ranges::any_of(tips, [&](const std::string& tip) {
           const auto line = repository.first_parent_line(tip, longest_line);
           return std::ranges::find(line, commit.id, &Commit::id) != line.end();
         });
}

}  // namespace

std::optional<Git> surrounding_repository() {
  try {
    return Git::containing(".");
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::optional<Revision> fork_point(const Git& repository, const std::string& head) {
  const std::string branch = repository.default_branch();
  // The local branch and a remote's may each be behind the other; the later fork point has fewer foreign
  // changes.
  std::optional<std::string> latest;
  for (const std::string& tip : repository.tips_of(branch)) {
    const auto base = repository.merge_base(tip, head);
    // On the default branch itself, what has not been pushed is the change.
    if (base && (!latest || (*base != head && repository.merge_base(*latest, *base) == latest)))
      latest = base;
  }
  return latest ? std::optional(Revision{*latest, branch}) : std::nullopt;
}

Lineage trace_lineage(const std::optional<Git>& git, const std::string& commit, const std::string& base) {
  const std::string id = commit_named(git, commit.empty() ? "HEAD" : commit, "--commit");
  Lineage lineage{{.line = {{.id = id, .committed_at = std::time(nullptr)}}}};
  Recording& recording = lineage.recording;
  std::optional<std::string> start;
  if (!base.empty()) start = commit_named(git, base, "--base");
  if (git && git->resolve(id)) {
    recording.knows_ancestry = !git->is_shallow();
    recording.line = git->first_parent_line(id, recording.knows_ancestry ? longest_line : 1);
    recording.on_default_branch =
        !recording.knows_ancestry || is_on_default_branch(*git, recording.line.front());
    const auto fork = start || recording.on_default_branch ? std::nullopt : fork_point(*git, id);
    if (!start) start = fork && fork->commit != id ? fork->commit : git->first_parent(id);
  }
  if (start && git && git->resolve(*start)) {
    for (const Commit& ancestor : git->first_parent_line(*start, longest_line))
      lineage.candidates.push_back(ancestor.id);
  } else if (start) {
    lineage.candidates.push_back(*start);
  }
  // Last come the branch's own commits, for a team that measures only that branch.
  for (const Commit& own : recording.line) {
    if (base.empty() && !recording.on_default_branch && std::ranges::count(lineage.candidates, own.id) == 0)
      lineage.candidates.push_back(own.id);
  }
  std::erase(lineage.candidates, id);
  return lineage;
}

}  // namespace benchgate::cli
