#pragma once

#include <memory>
#include <span>

#include "api/routes.hpp"
#include "core/model/change.hpp"
#include "core/model/policy.hpp"

namespace benchgate::api {

/// How many of the latest measured commits the overview covers.
inline constexpr std::size_t recent_commits = 200;

struct FoundChanges {
  /// Oldest first. The changes' positions are places in this list.
  std::vector<store::Measurement> commits;
  /// Newest first.
  std::vector<Change> changes;

  /// Nothing for a commit that is not on the default branch, or is too old to be searched.
  std::optional<std::size_t> place_of(const store::Measurement& commit) const;
};

/// The repository's rules, as far as the server knows them.
Policy policy_of(const Call& call);

/// The changes of these benchmarks at the commit that has this position, and at later ones.
FoundChanges changes_since(const Call& call, std::int64_t position,
                           std::span<const store::Benchmark> benchmarks);

/// Those of every benchmark, at least from this commit on.
std::shared_ptr<const FoundChanges> changes_from(const Call& call, const store::Measurement& commit);

/// Those of every benchmark in the recent commits. The answer is kept until there are new results.
std::shared_ptr<const FoundChanges> recent_changes(const Call& call);

}  // namespace benchgate::api
