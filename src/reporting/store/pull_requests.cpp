#include "reporting/store/pull_requests.hpp"

#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/query.hpp"

namespace benchgate::store {

std::optional<PullRequest> find_pull_request(const Database& database, Id repository, std::int64_t number) {
  return Query(database,
               "SELECT head, base, state, from_fork, updated_at FROM pull_request WHERE repository_id = ? "
               "AND number = ?",
               repository, number)
      .first([&](Query& row) {
        return PullRequest{
            number,        row.text(0), row.text(1), row.word<PullRequestState>(2), row.integer(3) != 0,
            row.integer(4)};
      });
}

void save_pull_request(Database& database, Id repository, const PullRequest& pull_request) {
  Query(database, "INSERT OR REPLACE INTO pull_request VALUES (?, ?, ?, ?, ?, ?, ?)", repository,
        pull_request.number, pull_request.head, pull_request.base, pull_request.state, pull_request.from_fork,
        pull_request.updated_at)
      .execute();
}

std::vector<std::int64_t> open_pull_requests(const Database& database, Id repository) {
  return Query(database, "SELECT number FROM pull_request WHERE repository_id = ? AND state != 'closed'",
               repository)
      .all([](Query& row) { return row.integer(0); });
}

bool has_open_fork(const Database& database, Id repository) {
  return Query(database,
               "SELECT 1 FROM pull_request WHERE repository_id = ? AND state != 'closed' AND from_fork",
               repository)
      .next();
}

bool add_command(Database& database, Id repository, const Comment& comment) {
  bool added = false;
  database.write([&] {
    const std::string head =
        find_pull_request(database, repository, comment.pull_request).value_or(PullRequest{}).head;
    added = Query(database, "INSERT OR IGNORE INTO command VALUES (?, ?, ?, ?, ?, ?, NULL)", repository,
                  comment.id, comment.pull_request, comment.author, comment.text, head)
                .execute() > 0;
    if (added) add_task(database, repository, OutboxTaskKind::command, comment.id);
  });
  return added;
}

StoredCommand find_command(const Database& database, Id repository, std::int64_t comment) {
  return Query(database,
               "SELECT pull_request, author, text, head, refusal FROM command WHERE repository_id = ? AND "
               "comment_id = ?",
               repository, comment)
      .first([&](Query& row) {
        return StoredCommand{{comment, row.integer(0), row.text(1), row.text(2)},
                             row.text(3),
                             row.is_null(4) ? std::nullopt : std::optional(row.text(4))};
      })
      .value();
}

void end_command(Database& database, Id repository, std::int64_t comment, const std::string& refusal) {
  Query(database,
        "UPDATE command SET refusal = ? WHERE repository_id = ? AND comment_id = ? AND refusal IS NULL",
        refusal, repository, comment)
      .execute();
}

bool has_acceptances(const Database& database, Id repository) {
  return Query(database, "SELECT 1 FROM decision WHERE repository_id = ? AND kind = 'acceptance'", repository)
      .next();
}

void add_decision(Database& database, Id repository, const PullRequest& pull_request,
                  const Decision& decision) {
  Query(database,
        "INSERT INTO decision (repository_id, pull_request, head, kind, author, reason) VALUES (?, ?, ?, ?, "
        "?, ?)",
        repository, pull_request.number, pull_request.head, decision.kind, decision.author, decision.reason)
      .execute();
}

std::optional<Decision> find_decision(const Database& database, Id repository,
                                      const PullRequest& pull_request, DecisionKind kind) {
  return Query(database, R"(
    SELECT author, reason, created_at FROM decision
    WHERE repository_id = ? AND pull_request = ? AND head = ? AND kind = ? ORDER BY rowid DESC LIMIT 1)",
               repository, pull_request.number, pull_request.head, kind)
      .first([&](Query& row) {
        return Decision{kind, row.text(0), row.text(1), row.integer(2), pull_request.head};
      });
}

std::optional<Decision> find_acceptance(const Database& database, Id repository,
                                        const PullRequest& pull_request) {
  return Query(database, R"(
    SELECT author, reason, created_at, head FROM decision
    WHERE repository_id = ? AND pull_request = ? AND kind = ? ORDER BY head = ? DESC, rowid DESC LIMIT 1)",
               repository, pull_request.number, DecisionKind::acceptance, pull_request.head)
      .first([&](Query& row) {
        return Decision{DecisionKind::acceptance, row.text(0), row.text(1), row.integer(2), row.text(3)};
      });
}

}  // namespace benchgate::store
