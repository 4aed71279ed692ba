#include "measure/workspace/workspace.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/system/crypto.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/session/toolchain.hpp"
#include "measure/workspace/cache_cleaning.hpp"
#include "measure/workspace/cache_layout.hpp"
#include "measure/workspace/checkout.hpp"
#include "measure/workspace/download_journal.hpp"
#include "measure/workspace/large_files.hpp"
#include "measure/workspace/shared_programs.hpp"
#include "measure/workspace/temporary_overlay.hpp"
#include "measure/workspace/working_tree_mirror.hpp"

namespace benchgate {
namespace {

/// The server has a disk budget instead.
constexpr std::size_t kept_builds = 12;

// Beside each checkout:
constexpr const char* done_folder = "done";
constexpr const char* tree_file = "tree";
constexpr const char* listing_file = "listing";

std::string short_hash(const std::string& text) {
  return sha256_hex(text).substr(0, 16);
}

std::string build_commands(const Project& project) {
  std::string commands;
  for (const Suite& suite : project.suites) commands += suite.prepare + '\n' + suite.build + '\n';
  return commands;
}

/// PyTorch takes a file's existence for a lock on an extension's build. After a kill it would wait for ever.
void remove_stale_extension_locks(const fs::path& source) {
  std::error_code absent;
  for (const auto& extension :
       fs::directory_iterator(fs::canonical(source) / ".benchgate-kernels/extensions", absent)) {
    // Sandboxed code may have put a link there.
    if (fs::canonical(extension, absent) == extension.path()) fs::remove(extension.path() / "lock", absent);
  }
}

}  // namespace

std::string BuildRecipes::overlay_digest(Side side) const {
  std::string text;
  for (const auto& [path, file] : overlays[side])
    text += path + '\0' + (file ? file->mode + file->id : "") + '\0';
  return text.empty() ? "" : short_hash(text);
}

Workspace::Workspace(Session& session, const JobSpec& job, const BuildRecipes& recipes,
                     const Sides<std::string>& keys)
    : session_(session), job_(job), recipes_(recipes), repository_(job.repository) {
  const fs::path builds = fs::path(job.cache_folder) / cache_layout::builds;
  fs::create_directories(builds);
  const std::string toolchain = toolchain_fingerprint(session.environment());
  for (const Side side : both_sides) {
    std::string key = keys[side] + job.built_folder[side] + '\0' + job.project_folder + '\0' + toolchain +
                      job.revision[side].setting;
    const std::string commands = build_commands(recipes.projects[side]);
    key += '\0' + commands + variables_fingerprint(job, side, commands, session.environment());
    folders_[side] = builds / short_hash(key);
  }
  for (const fs::path& folder : std::set{folders_.previous, folders_.current}) {
    locks_.emplace(folder, session.lock_file(cache_layout::lock_of(folder),
                                             "Waiting for another run that uses this build"));
  }
  if (job.slot.empty()) evict_builds(job.cache_folder, kept_builds, {folders_.previous, folders_.current});
  if (DownloadJournal::is_open(job.cache_folder)) DownloadJournal recovery(session, job.cache_folder);
  if (!session.is_sandboxed()) search_paths_.emplace(repository_, job.cache_folder, session.environment());
}

fs::path Workspace::lasting_downloads() const {
  return fs::path(job_.cache_folder) / cache_layout::downloads;
}

bool Workspace::uses_downloads(Side side) const {
  return std::ranges::any_of(recipes_.projects[side].suites, [](const Suite& suite) {
    return (suite.prepare + suite.build + suite.run + suite.check).find(cache_placeholder) !=
           std::string::npos;
  });
}

bool Workspace::was_cut_off(Side side) const {
  return fs::exists(folders_[side] / cache_layout::unfinished_file);
}

std::string Workspace::tree_stamp(Side side) const {
  return repository_.tree_of(job_.revision[side].commit) + recipes_.overlay_digest(side);
}

bool Workspace::has_tree(Side side) const {
  const fs::path file = folders_[side] / tree_file;
  return fs::exists(file) && read_file(file, limits::mebibyte) == tree_stamp(side);
}

bool Workspace::prepare_for(Side side, const SourceChanges& changes) {
  if (changes.empty()) return false;
  fs::remove(folders_[side] / tree_file);
  remove_tree(folders_[side] / done_folder);
  if (!needs_clean_build(changes, build_commands(recipes_.projects[side]), job_.project_folder)) return false;
  const fs::path unfinished = folders_[side] / cache_layout::unfinished_file;
  write_file_atomically(unfinished, "");
  remove_tree(source_folder(side));
  fs::remove(unfinished);
  return true;
}

void Workspace::copy_working_tree(Side side) {
  require_large_files(repository_);
  const WorkingTreeMirror mirror(repository_, source_folder(side), folders_[side] / "files",
                                 job_.cache_folder);
  const SourceChanges changes = mirror.changes();
  mirror.update(prepare_for(side, changes) ? mirror.changes() : changes);
}

void Workspace::copy_commit(Side side) {
  const std::string& commit = job_.revision[side].commit;
  FileList files = files_at(repository_, commit, job_.submodules);
  for (const auto& [path, file] : recipes_.overlays[side]) {
    files.erase(path);
    if (file) files[path] = *file;
  }
  const fs::path listing = folders_[side] / listing_file;
  // Without a listing, nothing is known of what the folder holds.
  const FileList before = fs::exists(listing) ? parse_file_list(read_file(listing, limits::result_file_bytes))
                                              : FileList{{"", {}}};
  SourceChanges changes;
  for (const std::string& path : differing_files(before, files))
    (files.contains(path) ? changes.written : changes.deleted).push_back(path);
  prepare_for(side, changes);
  fs::remove(listing);
  check_out(repository_, commit, source_folder(side), job_.submodules);
  lay_over(recipes_.overlays[side], recipes_.definition_commit, source_folder(side));
  const UserCheckouts checkouts(repository_, job_.cache_folder);
  for (const auto& [path, file] : files) {
    if (file.is_link() || file.mode.empty()) keep_link_inside(checkouts, source_folder(side), path);
  }
  write_file_atomically(listing, file_list_text(files));
  write_file_atomically(folders_[side] / tree_file, tree_stamp(side));
}

void Workspace::copy_source(Side side) {
  fs::create_directories(folders_[side]);
  write_file_atomically(folders_[side] / cache_layout::used_file, "");
  if (is_working_tree(side)) {
    copy_working_tree(side);
  } else if (!has_tree(side)) {
    copy_commit(side);
  }
  fs::create_directories(folders_[side] / done_folder);
}

fs::path Workspace::stamp_of(Side side, const Suite& suite, Step step) const {
  return folders_[side] / done_folder /
         short_hash(suite.prepare + '\0' + (step == Step::build ? suite.build : ""));
}

std::optional<Problem> Workspace::run_step(Side side, const Suite& suite, Step step) {
  const std::string& command = step == Step::prepare ? suite.prepare : suite.build;
  const fs::path stamp = stamp_of(side, suite, step);
  if (command.empty() || fs::exists(stamp)) return std::nullopt;

  std::optional<DownloadJournal> journal;
  if (uses_downloads(side) && cache_path(side) == lasting_downloads())
    journal.emplace(session_, job_.cache_folder);
  const FileLock lock = session_.lock_for_building();
  session_.report_progress(fmt::format("{} {}, {} side", step == Step::prepare ? "Preparing" : "Building",
                                       suite.name, name_of(side)));
  // Another suite's command does not mend what this run has already cut off.
  const bool was_whole = !was_cut_off(side);
  write_file_atomically(folders_[side] / cache_layout::unfinished_file, "");
  if (journal) journal->open();
  try {
    const Completion completion =
        session_.run(command_for(side, command), source_folder(side), suite.build_timeout,
                     fmt::format("{}.{}.{}", suite.name, name_of(side), name_of(step)),
                     {.network = step == Step::prepare, .pass_env = suite.pass_env});
    if (!completion.timed_out_after && !completion.crashed()) {
      if (journal) journal->close();
      if (was_whole) fs::remove(folders_[side] / cache_layout::unfinished_file);
    }
    if (!completion.succeeded()) {
      throw CommandFailure(fmt::format("the {} command {}", name_of(step), completion.describe()),
                           completion.log);
    }
  } catch (const CommandFailure& failure) {
    return Problem{suite.name, side, step, failure.what(), failure.log()};
  }
  write_file_atomically(stamp, "");
  after_step(side);
  return std::nullopt;
}

void Workspace::open_folder(Side side) {
  // A command that was cut off may have left files that look finished.
  if (job_.rebuild || was_cut_off(side)) discard_build(folders_[side]);
  if (!is_prebuilt(side)) {
    update_source(side);
    remove_stale_extension_locks(source_folder(side));
  }
  CheckoutSettings& settings = session_.checkout_settings(source_folder(side));
  settings.subfolder = job_.project_folder;
  if (search_paths_) settings.variables = search_paths_->for_side(source_folder(side), folders_[side]);
  if (const std::string& setting = job_.revision[side].setting; !setting.empty())
    settings.variables[setting.substr(0, setting.find('='))] = setting.substr(setting.find('=') + 1);
  checked_out_.insert(folders_[side]);
}

std::optional<Problem> Workspace::build(Side side, const Suite& suite) {
  if (search_paths_) search_paths_->check_commands(suite);
  if (!is_checked_out(side)) open_folder(side);
  if (is_prebuilt(side)) return std::nullopt;
  if (auto problem = run_step(side, suite, Step::prepare)) return problem;
  return run_build(side, suite);
}

std::optional<Problem> Workspace::run_build(Side side, const Suite& suite) {
  if (suite.build.empty() || fs::exists(stamp_of(side, suite, Step::build))) return std::nullopt;
  std::vector<const Suite*> built;
  for (const Suite& other : recipes_.projects[side].suites) {
    if (!other.build.empty() && fs::exists(stamp_of(side, other, Step::build))) built.push_back(&other);
  }
  const SharedPrograms shared(suite, built, source_folder(side) / job_.project_folder);
  auto problem = run_step(side, suite, Step::build);
  lost_programs_.erase(stamp_of(side, suite, Step::build));
  for (const auto& [loser, file] : shared.replaced()) {
    const fs::path stamp = stamp_of(side, *loser, Step::build);
    fs::remove(stamp);
    lost_programs_[stamp] = fmt::format(
        "the build of {} replaced {}, which both suites run; let each build write a file of its own",
        suite.name, printable(file));
  }
  return problem;
}

std::optional<Problem> Workspace::lost_program(Side side, const Suite& suite) const {
  const auto lost = lost_programs_.find(stamp_of(side, suite, Step::build));
  if (lost == lost_programs_.end()) return std::nullopt;
  return Problem{suite.name, side, Step::build, lost->second};
}

std::optional<Problem> Workspace::run_check(Side side, const Suite& suite) {
  // Tests use the GPU too.
  const auto locks = session_.lock_for_measuring();
  session_.report_progress(fmt::format("Checking {}, {} side", suite.name, name_of(side)));
  try {
    const Completion completion =
        session_.run(command_for(side, suite.check), source_folder(side), suite.run_timeout,
                     fmt::format("{}.{}.check", suite.name, name_of(side)), {.pass_env = suite.pass_env});
    if (completion.succeeded()) return std::nullopt;
    const CommandFailure failure("the check " + completion.describe(), completion.log);
    return Problem{suite.name, side, Step::check, failure.what(), failure.log()};
  } catch (const CommandFailure& out_of_time) {
    return Problem{suite.name, std::nullopt, Step::run, out_of_time.what(), out_of_time.log()};
  }
}

std::optional<Problem> Workspace::check(Side side, const Suite& suite, const Overlay& files) {
  if (files.empty()) return run_check(side, suite);
  const fs::path unfinished = folders_[side] / cache_layout::unfinished_file;
  const bool was_whole = !was_cut_off(side);
  write_file_atomically(unfinished, "");
  // The check may build something from those files, so the next run builds again.
  remove_tree(folders_[side] / done_folder);
  fs::create_directory(folders_[side] / done_folder);
  try {
    const TemporaryOverlay overlay(files, job_.revision.previous.commit, source_folder(side));
    auto problem = run_check(side, suite);
    overlay.undo();
    if (was_whole) fs::remove(unfinished);
    return problem;
  } catch (const std::runtime_error& error) {
    return Problem{suite.name, side, Step::prepare,
                   fmt::format("its check_files could not be put in place: {}", error.what())};
  }
}

void Workspace::check_search_paths(Side side) const {
  if (search_paths_ && is_checked_out(side)) search_paths_->check_built(source_folder(side));
}

std::string Workspace::command_for(Side side, const std::string& command) const {
  return replace_all(search_paths_ ? search_paths_->mended(command, folders_[side]) : command,
                     cache_placeholder, shell_quote(cache_path(side).string()));
}

std::string Workspace::addition_to_commands(Side side) const {
  return SearchPaths::addition(folders_[side]);
}

}  // namespace benchgate
