#pragma once

#include <optional>
#include <string>

#include "core/model/pull_request.hpp"
#include "reporting/store/jobs.hpp"
#include "reporting/store/repositories.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// Where word of a pull request comes from.
enum class Source {
  /// A webhook or a list, which may be late or repeated.
  event,
  /// The same, for one that has been still since before the server first ran. It is noted, and not measured.
  old,
  /// Its own address in the API, just now.
  fresh
};

/// Decides which of one repository's jobs should exist. Each call is one transaction, and returns the batch
/// that it added, if any.
class Queue {
 public:
  Queue(store::Database& database, const RepositorySettings& settings);

  const store::Repository& repository() const { return repository_; }

  /// A job of this repository with nothing but its subject and its commits.
  store::Job job_for(const PullRequest& pull_request) const;
  store::Job job_for(store::JobKind kind, const std::string& branch, const std::string& head) const;

  std::optional<store::Id> notice(const PullRequest& pull_request, Source source);
  std::optional<store::Id> notice_merge_group(const std::string& branch, const std::string& head,
                                              const std::string& built_on);
  void withdraw_merge_group(const std::string& branch);

  /// Adds the job for each testbed, and cancels those that it replaces.
  store::Id submit(const store::Job& job);

  /// The same again, unless it is under way, was never allowed to run, or its subject has moved on.
  std::optional<store::Id> repeat(const store::Job& job);

  /// Cancels every job with the subject of `like`.
  void withdraw(const store::Job& like, const std::string& reason);

  /// Asks for a look at the default branch. `before` is where it was before the push, if that is known.
  store::Id submit_scan(const std::string& branch, const std::string& tip, const std::string& before);

  /// Whether the code is the repository's own, or a maintainer has approved this very commit.
  bool may_run(const PullRequest& pull_request) const;

 private:
  store::Job job_for_merge_group(const std::string& branch, const std::string& head,
                                 const std::string& built_on) const;
  /// Another subject with the same commit may now have the check to itself.
  void release_check(const PullRequest& former);
  std::optional<store::Id> reconcile_jobs(const PullRequest& pull_request, bool reopened);

  store::Database& database_;
  const RepositorySettings& settings_;
  store::Repository repository_;
};

}  // namespace benchgate
