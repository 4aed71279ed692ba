#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/pull_request.hpp"
#include "reporting/store/database.hpp"

namespace benchgate::store {

std::optional<PullRequest> find_pull_request(const Database& database, Id repository, std::int64_t number);
void save_pull_request(Database& database, Id repository, const PullRequest& pull_request);

/// The numbers of those that are not known to be closed.
std::vector<std::int64_t> open_pull_requests(const Database& database, Id repository);

bool has_open_fork(const Database& database, Id repository);

struct StoredCommand {
  Comment comment;
  /// The pull request's head when the command arrived, if it was known.
  std::string head;
  /// Nothing until it is dealt with, and empty if it was carried out.
  std::optional<std::string> refusal;
};

/// Leaves a task to deal with it. False if it was seen before.
bool add_command(Database& database, Id repository, const Comment& comment);
StoredCommand find_command(const Database& database, Id repository, std::int64_t comment);
void end_command(Database& database, Id repository, std::int64_t comment, const std::string& refusal);

/// An approval lets a fork's commit run. An acceptance passes what had been reported on a commit.
enum class DecisionKind { approval, acceptance };
constexpr auto names_of(DecisionKind /*tag*/) {
  return std::to_array<std::string_view>({"approval", "acceptance"});
}

struct Decision {
  DecisionKind kind = DecisionKind::approval;
  std::string author;
  std::string reason;
  std::int64_t created_at = 0;
  /// The commit that it named.
  std::string head;
};

bool has_acceptances(const Database& database, Id repository);

/// Both are about the pull request's head alone.
void add_decision(Database& database, Id repository, const PullRequest& pull_request,
                  const Decision& decision);
std::optional<Decision> find_decision(const Database& database, Id repository,
                                      const PullRequest& pull_request, DecisionKind kind);

/// That of the head, or else the pull request's latest.
std::optional<Decision> find_acceptance(const Database& database, Id repository,
                                        const PullRequest& pull_request);

}  // namespace benchgate::store
