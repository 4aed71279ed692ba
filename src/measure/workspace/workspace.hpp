#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/model/project.hpp"
#include "measure/session/session.hpp"
#include "measure/workspace/file_list.hpp"
#include "measure/workspace/search_paths.hpp"
#include "measure/workspace/stale_build.hpp"

namespace benchgate {

/// What each side is built by.
struct BuildRecipes {
  Sides<Project> projects;
  /// The previous side uses commands or files of the current side's.
  bool previous_borrows = false;
  /// The shared definitions, where they differ from the side's own.
  Sides<Overlay> overlays;
  /// Where those come from.
  std::string definition_commit;

  /// Empty if the side has no overlay.
  std::string overlay_digest(Side side) const;
};

/// The two sides' checkouts and builds, locked for as long as this lives.
///
/// A build stays where it was made, in <cache>/builds/<key>/source, and all keys have one length. Every key
/// covers the commands and the toolchain. The two kinds of workspace differ in what else it covers.
class Workspace {
 public:
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  virtual ~Workspace() = default;

  /// Checks out, prepares and builds, unless all that was done before. Throws InputError if the side's
  /// commands would use the user's own checkout.
  std::optional<Problem> build(Side side, const Suite& suite);

  /// Called once a side's suites are all built. Says whether a later build replaced what this suite runs.
  std::optional<Problem> lost_program(Side side, const Suite& suite) const;

  /// Runs the suite's `check` on a side that is built. Meanwhile it has these files of the previous commit.
  std::optional<Problem> check(Side side, const Suite& suite, const Overlay& files);

  /// Called once a side's suites are all built. Throws InputError if it lacks a folder that a search path
  /// names.
  void check_search_paths(Side side) const;

  /// Called when every build has succeeded, so that later jobs need not download again.
  virtual void keep_downloads() {}

  fs::path source_folder(Side side) const {
    return is_prebuilt(side) ? fs::path(job_.built_folder[side]) : folders_[side] / "source";
  }

  /// The command with `{cache}` filled in, and kept to the side's own files.
  std::string command_for(Side side, const std::string& command) const;
  /// Text that `command_for` may put in, and that a person who runs the command does not need.
  std::string addition_to_commands(Side side) const;

 protected:
  /// `keys` tell this job's builds from others that have the same commands and toolchain.
  Workspace(Session& session, const JobSpec& job, const BuildRecipes& recipes,
            const Sides<std::string>& keys);

  /// Brings the side's source folder up to date. It is called once for each folder, and never for one in
  /// which a command was cut off.
  virtual void update_source(Side side) = 0;
  /// Where the side's commands find `{cache}`.
  virtual fs::path cache_path(Side side) const = 0;
  /// Called after a prepare or build command has run successfully.
  virtual void after_step(Side /*side*/) {}

  Session& session() const { return session_; }
  const JobSpec& job() const { return job_; }
  const fs::path& folder(Side side) const { return folders_[side]; }
  fs::path lasting_downloads() const;

  bool is_checked_out(Side side) const { return checked_out_.contains(folders_[side]); }
  bool uses_downloads(Side side) const;
  bool is_prebuilt(Side side) const { return !job_.built_folder[side].empty(); }
  bool is_working_tree(Side side) const { return job_.uses_working_tree(side); }
  /// Whether the folder already has the files of the side's commit.
  bool has_tree(Side side) const;
  /// Copies in the side's files, and leaves what a build made unless that could be stale.
  void copy_source(Side side);

 private:
  std::optional<Problem> run_step(Side side, const Suite& suite, Step step);
  std::optional<Problem> run_build(Side side, const Suite& suite);
  /// It exists once the step has succeeded.
  fs::path stamp_of(Side side, const Suite& suite, Step step) const;
  std::optional<Problem> run_check(Side side, const Suite& suite);
  void open_folder(Side side);
  /// Whether the folder was last used by a command that did not run to its end.
  bool was_cut_off(Side side) const;
  std::string tree_stamp(Side side) const;
  void copy_working_tree(Side side);
  void copy_commit(Side side);
  /// Returns whether it emptied the folder.
  bool prepare_for(Side side, const SourceChanges& changes);

  Session& session_;
  const JobSpec& job_;
  BuildRecipes recipes_;
  Git repository_;
  /// Empty in a sandbox, where no other checkout can be reached.
  std::optional<SearchPaths> search_paths_;
  Sides<fs::path> folders_;
  /// By folder, which orders the locking, and lets two equal sides share one.
  std::map<fs::path, FileLock> locks_;
  std::set<fs::path> checked_out_;
  /// Messages, by the stamp of the build that was undone.
  std::map<fs::path, std::string> lost_programs_;
};

/// A folder for each side, which the next run updates and rebuilds incrementally. For a person's own runs.
std::unique_ptr<Workspace> open_in_place(Session& session, const JobSpec& job, const BuildRecipes& recipes);

/// A clean build for each tree, which later jobs of equal trust reuse. For the server and for bisect.
std::unique_ptr<Workspace> open_build_cache(Session& session, const JobSpec& job,
                                            const BuildRecipes& recipes);

inline constexpr const char* cache_placeholder = "{cache}";

}  // namespace benchgate
