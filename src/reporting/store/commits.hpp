#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/commit.hpp"
#include "core/model/sides.hpp"
#include "reporting/store/database.hpp"

// A commit from a data.js or a shallow clone is "unplaced": its ancestry is unknown, so the order of
// measurement stands in for it. It takes its true place, with its results, as soon as git tells of it.

namespace benchgate::store {

std::optional<Commit> find_commit(const Database& database, Id repository, const std::string& id);

/// Both ends, and the first-parent commits between, oldest first. Empty if no stored line joins them.
std::vector<Commit> commits_between(const Database& database, Id repository, const Sides<std::string>& ends);

void add_commits(Database& database, Id repository, std::span<const Commit> commits);

/// `line` is the default branch's newest first-parent commits, tip first. Commits that a force push
/// removed leave the mainline, and keep their results.
void set_mainline(Database& database, Id repository, const std::string& branch, std::span<const Commit> line);

bool is_on_mainline(const Database& database, Id repository, const std::string& id);

struct UnplacedCommit {
  Commit commit;
  /// When it was measured, in milliseconds since 1970.
  std::int64_t seen_at = 0;
};

/// Adds those that are not stored yet to the mainline, each after the commit that was seen before it.
void add_unplaced_commits(Database& database, Id repository, std::span<const UnplacedCommit> commits);

bool has_unplaced_commits(const Database& database, Id repository);

/// The mainline's commits that have results, oldest first.
std::vector<Commit> measured_mainline(const Database& database, Id repository);

}  // namespace benchgate::store
