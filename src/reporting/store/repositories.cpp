#include "reporting/store/repositories.hpp"

#include "reporting/store/query.hpp"

namespace benchgate::store {
namespace {

const std::string select_repository =
    "SELECT id, name, default_branch, tip, web_url, last_update FROM repository ";

Repository read_repository(Query& row) {
  return {row.integer(0), row.text(1), row.text(2), row.text(3), row.text(4), row.integer(5)};
}

}  // namespace

Repository ensure_repository(Database& database, const std::string& name) {
  if (const auto known = find_repository(database, name)) return *known;
  Query(database, "INSERT OR IGNORE INTO repository (name) VALUES (?)", name).execute();
  return find_repository(database, name).value();
}

std::optional<Repository> find_repository(const Database& database, const std::string& name) {
  return Query(database, select_repository + "WHERE name = ?", name).first(read_repository);
}

std::vector<Repository> list_repositories(const Database& database) {
  return Query(database, select_repository + "ORDER BY name").all(read_repository);
}

std::string name_by_forge_id(const Database& database, std::int64_t forge_id) {
  return Query(database, "SELECT name FROM repository WHERE forge_id = ?1 AND ?1 > 0", forge_id)
      .first([](Query& row) { return row.text(0); })
      .value_or("");
}

void set_forge_id(Database& database, Id repository, std::int64_t forge_id) {
  Query(database, "UPDATE repository SET forge_id = ?1 WHERE id = ?2 AND ?1 NOT IN (0, forge_id)", forge_id,
        repository)
      .execute();
}

std::vector<std::pair<std::string, std::int64_t>> followed_repositories(const Database& database) {
  return Query(database,
               "SELECT name, forge_id FROM repository WHERE forge_id > 0 OR id IN (SELECT repository_id FROM "
               "poll)")
      .all([](Query& row) { return std::pair(row.text(0), row.integer(1)); });
}

void rename_repository(Database& database, const std::string& from, const std::string& to) {
  Query(database, "UPDATE repository SET name = ? WHERE name = ?", to, from).execute();
}

void set_web_url(Database& database, Id repository, const std::string& url, std::int64_t last_update) {
  Query(database,
        "UPDATE repository SET web_url = iif(?1 = '', web_url, ?1), last_update = max(last_update, ?2) WHERE "
        "id = ?3",
        url, last_update, repository)
      .execute();
}

Id ensure_testbed(Database& database, Id repository, const std::string& name) {
  return Query(database, R"(
    INSERT INTO testbed (repository_id, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET name = name RETURNING id)",
               repository, name)
      .first_id()
      .value();
}

}  // namespace benchgate::store
