#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "measure/plan.hpp"
#include "measure/session.hpp"
#include "system/git.hpp"

namespace benchgate {

/// The two sides' checkouts and builds, locked for as long as this lives.
///
/// A build stays where it was made, in <cache>/builds/<key>/source, and all keys have one length. A server's
/// key covers the tree, so that jobs share clean builds. A person's covers the side instead, so that the
/// next run finds the last build and updates it. Both cover the commands and the toolchain.
class BuildCache {
 public:
  BuildCache(Session& session, const JobSpec& job, const JobPlan& plan);

  /// Checks out, prepares and builds, unless all that was done before.
  std::optional<Problem> build(Side side, const Suite& suite);

  /// Makes the current side's downloads the lasting ones, if the job may and they could have changed.
  void keep_downloads();

  fs::path source_folder(Side side) const { return folders_[side] / "source"; }

  /// The command with `{cache}` filled in.
  std::string with_cache_folder(Side side, const std::string& command) const;

 private:
  /// A person's own builds, which are updated in place and use the lasting downloads directly.
  bool is_personal() const { return job_.trust.current.empty(); }
  std::string key_for(Side side, const JobPlan& plan) const;
  void update_checkout(Side side);
  void furnish(Side side);
  fs::path lasting_downloads() const;
  std::optional<Problem> run_step(Side side, const Suite& suite, Step step);
  void evict_unused() const;

  Session& session_;
  const JobSpec& job_;
  Git repository_;
  Sides<fs::path> folders_;
  /// By folder, which orders the locking, and lets two equal sides share one.
  std::map<fs::path, FileLock> locks_;
  std::set<fs::path> checked_out_;
  Sides<bool> uses_downloads_;
};

}  // namespace benchgate
