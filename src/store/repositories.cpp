#include "store/repositories.hpp"

#include <fmt/format.h>

#include "store/query.hpp"

namespace benchgate::store {
namespace {

const std::string select_repository = "SELECT id, name, default_branch, tip FROM repository ";

Repository read_repository(Query& row) {
  return {row.integer(0), row.text(1), row.text(2), row.text(3)};
}

}  // namespace

Repository ensure_repository(Database& database, const std::string& name) {
  Query(database, "INSERT OR IGNORE INTO repository (name) VALUES (?)", name).execute();
  return find_repository(database, name).value();
}

std::optional<Repository> find_repository(const Database& database, const std::string& name) {
  return Query(database, select_repository + "WHERE name = ?", name).first(read_repository);
}

std::vector<Repository> list_repositories(const Database& database) {
  return Query(database, select_repository + "ORDER BY name").all(read_repository);
}

void add_commits(Database& database, Id repository, std::span<const Commit> commits) {
  database.write([&] {
    Query insert(database, R"(
      INSERT OR IGNORE INTO git_commit
        (repository_id, sha, first_parent, other_parents, subject, committed_at, depth, mainline)
      VALUES (?, ?, ?, ?, ?, ?, ?, 0))");
    for (const Commit& commit : commits) {
      const std::span parents(commit.parents);
      insert
          .with(repository, commit.id, parents.empty() ? "" : parents.front(),
                fmt::format("{}", fmt::join(parents.subspan(parents.empty() ? 0 : 1), " ")), commit.subject,
                commit.committed_at, commit.depth)
          .execute();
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

}  // namespace benchgate::store
