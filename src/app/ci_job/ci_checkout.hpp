#pragma once

#include <optional>
#include <string>

#include "app/ci_job/ci_event.hpp"
#include "app/ci_job/credentials.hpp"
#include "core/model/report.hpp"
#include "core/system/git.hpp"

namespace benchgate {

/// In a container, the checkout often belongs to another user, and git then refuses it. For as long as this
/// lives, the git commands of this process and its children trust it.
class TrustedCheckout {
 public:
  TrustedCheckout();

 private:
  TemporaryFolder folder_;
};

struct CiCommits {
  Sides<Revision> revision;
  /// The target branch's tip, whose rules apply. Empty when the measured commit is on that branch.
  std::string policy_commit;
};

/// A CI job's checkout, which may be shallow and have no branch. It fetches what it lacks from `origin`.
class CiCheckout {
 public:
  CiCheckout(const Git& repository, const Credentials& credentials);

  /// `given` are the revisions on the command line, which may be empty. The event's default branch is filled
  /// in. Throws InputError or std::runtime_error.
  CiCommits find_commits(CiEvent& event, const Sides<std::string>& given) const;

  /// Brings a commit, with its files and submodules.
  void fetch_whole(const std::string& commit) const;

  const Git& git() const { return git_; }

 private:
  /// Returns the commit that it brought.
  std::string fetch(const std::string& source, const std::string& remote = "origin") const;
  std::string commit_named(const std::string& name) const;
  std::string head_of(const CiEvent& event) const;
  std::string default_branch() const;
  Revision target_of(const CiEvent& event) const;
  std::string merge_base(const std::string& head, const std::string& target,
                         const std::string& target_remote) const;
  Revision fork_from(const Revision& target, const std::string& head, const std::string& target_remote) const;
  /// Into origin's default branch, as far as the checkout shows.
  bool is_merged(const std::string& commit) const;
  std::string pushed_over(const CiEvent& event, const std::string& head) const;
  void fetch_submodules(const Git& parent, const std::string& commit) const;

  std::optional<ForgeAccess> forge_;
  Git git_;
};

}  // namespace benchgate
