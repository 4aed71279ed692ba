#include "reporting/store/commits.hpp"

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {
namespace {

const std::string select_commit =
    "SELECT sha, first_parent, other_parents, subject, committed_at, depth FROM git_commit ";

Commit read_commit_row(Query& row) {
  return {row.text(0), split(trim(row.text(1) + ' ' + row.text(2)), ' '), row.text(3), row.integer(4),
          row.integer(5)};
}

/// A result's key has its commit's depth.
void move_commit(Database& database, Id repository, const std::string& sha, const std::string& parent,
                 std::int64_t depth) {
  Query(database, R"(
    WITH moved AS (SELECT id, depth FROM git_commit WHERE repository_id = ?1 AND sha = ?2 AND depth != ?3)
    UPDATE result SET depth = ?3
    WHERE benchmark_id IN (SELECT id FROM benchmark WHERE repository_id = ?1)
      AND testbed_id IN (SELECT testbed_id FROM measurement WHERE commit_id = (SELECT id FROM moved))
      AND depth = (SELECT depth FROM moved) AND commit_id = (SELECT id FROM moved))",
        repository, sha, depth)
      .execute();
  Query(database, "UPDATE git_commit SET first_parent = ?, depth = ? WHERE repository_id = ? AND sha = ?",
        parent, depth, repository, sha)
      .execute();
}

void guess_ancestry(Database& database, Id repository) {
  struct Link {
    std::string sha;
    std::string parent;
    std::int64_t depth = 0;
    bool placed = false;
  };
  auto links = Query(database, R"(
    SELECT sha, first_parent, depth, seen_at IS NULL FROM git_commit WHERE repository_id = ? AND mainline
    ORDER BY coalesce(seen_at, 1000 * committed_at), depth, id)",
                     repository)
                   .all([](Query& row) {
                     return Link{row.text(0), row.text(1), row.integer(2), row.integer(3) != 0};
                   });
  Link before{.depth = -1};
  for (Link& link : links) {
    if (!link.placed && (link.parent != before.sha || link.depth != before.depth + 1)) {
      link.depth = before.depth + 1;
      move_commit(database, repository, link.sha, before.sha, link.depth);
    }
    before = link;
  }
  if (!before.placed)
    Query(database, "UPDATE repository SET tip = ? WHERE id = ?", before.sha, repository).execute();
}

}  // namespace

std::optional<Commit> find_commit(const Database& database, Id repository, const std::string& id) {
  return Query(database, select_commit + "WHERE repository_id = ? AND sha = ?", repository, id)
      .first(read_commit_row);
}

std::vector<Commit> commits_between(const Database& database, Id repository, const Sides<std::string>& ends) {
  const auto oldest = find_commit(database, repository, ends.previous);
  std::vector<Commit> line;
  auto commit = find_commit(database, repository, ends.current);
  while (oldest && commit && commit->depth >= oldest->depth &&
         (line.empty() || commit->depth < line.back().depth)) {
    line.push_back(*commit);
    if (commit->id == oldest->id) return {line.rbegin(), line.rend()};
    commit =
        commit->parents.empty() ? std::nullopt : find_commit(database, repository, commit->parents.front());
  }
  return {};
}

void add_commits(Database& database, Id repository, std::span<const Commit> commits) {
  database.write([&] {
    Query insert(database, R"(
      INSERT OR IGNORE INTO git_commit
        (repository_id, sha, first_parent, other_parents, subject, committed_at, depth, mainline)
      VALUES (?, ?, ?, ?, ?, ?, ?, 0))");
    Query place(database, R"(
      UPDATE git_commit SET seen_at = NULL, other_parents = ? WHERE repository_id = ? AND sha = ? AND seen_at IS NOT NULL)");
    for (const Commit& commit : commits) {
      const std::span parents(commit.parents);
      const std::string first = parents.empty() ? "" : parents.front();
      const std::string others = fmt::format("{}", fmt::join(parents.subspan(parents.empty() ? 0 : 1), " "));
      if (insert.with(repository, commit.id, first, others, commit.subject, commit.committed_at, commit.depth)
                  .execute() == 0 &&
          place.with(others, repository, commit.id).execute() > 0) {
        move_commit(database, repository, commit.id, first, commit.depth);
      }
    }
  });
}

void set_mainline(Database& database, Id repository, const std::string& branch,
                  std::span<const Commit> line) {
  database.write([&] {
    add_commits(database, repository, line);
    Query(database, "UPDATE git_commit SET mainline = 0 WHERE repository_id = ? AND depth >= ?", repository,
          line.back().depth)
        .execute();
    Query mark(database, "UPDATE git_commit SET mainline = 1 WHERE repository_id = ? AND sha = ?");
    for (const Commit& commit : line) mark.with(repository, commit.id).execute();
    Query(database, "UPDATE repository SET default_branch = ?, tip = ? WHERE id = ?", branch, line.front().id,
          repository)
        .execute();
  });
}

bool is_on_mainline(const Database& database, Id repository, const std::string& id) {
  return Query(database, "SELECT id FROM git_commit WHERE repository_id = ? AND sha = ? AND mainline",
               repository, id)
      .next();
}

void add_unplaced_commits(Database& database, Id repository, std::span<const UnplacedCommit> commits) {
  database.write([&] {
    Query insert(database, R"(
      INSERT OR IGNORE INTO git_commit
        (repository_id, sha, first_parent, other_parents, subject, committed_at, depth, mainline, seen_at)
      VALUES (?, ?, '', '', ?, ?, 0, 1, ?))");
    int added = 0;
    for (const auto& [commit, seen_at] : commits)
      added += insert.with(repository, commit.id, commit.subject, commit.committed_at, seen_at).execute();
    if (added > 0) guess_ancestry(database, repository);
  });
}

bool has_unplaced_commits(const Database& database, Id repository) {
  return Query(database,
               "SELECT id FROM git_commit WHERE repository_id = ? AND seen_at IS NOT NULL AND mainline",
               repository)
      .next();
}

std::vector<Commit> measured_mainline(const Database& database, Id repository) {
  return Query(database, select_commit + R"(
    WHERE repository_id = ? AND mainline AND id IN (SELECT commit_id FROM measurement) ORDER BY depth, id)",
               repository)
      .all(read_commit_row);
}

}  // namespace benchgate::store
