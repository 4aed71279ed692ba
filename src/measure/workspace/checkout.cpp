#include "measure/workspace/checkout.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "core/system/secrets.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/workspace/large_files.hpp"

namespace benchgate {
namespace {

/// Builds most often ask for an annotated tag, any tag, or a version's.
std::vector<std::string> nearest_tags(const Git& repository, const std::string& commit) {
  const auto any = repository.query({"describe", "--abbrev=0", "--tags", commit});
  if (!any) return {};
  return {*any, repository.query({"describe", "--abbrev=0", commit}).value_or(*any),
          repository.query({"describe", "--abbrev=0", "--tags", "--match=v[0-9]*", "--match=[0-9]*", commit})
              .value_or(*any)};
}

/// The time of the oldest commit since those tags. The whole history can be gigabytes.
std::optional<std::int64_t> history_start(const Git& source, const std::string& commit,
                                          const std::vector<std::string>& tags) {
  if (tags.empty()) return std::nullopt;
  std::int64_t oldest = std::stoll(source.run({"rev-list", "--timestamp", "--max-count=1", commit}));
  for (const std::string& tag : std::set(tags.begin(), tags.end())) {
    for (const std::string& line :
         split(source.run({"rev-list", "--timestamp", "--boundary", commit, "^refs/tags/" + tag}), '\n'))
      oldest = std::min<std::int64_t>(oldest, std::stoll(line));
  }
  return oldest;
}

/// A repository of its own, so that builds can ask git about the commit and never reach the source.
Git repository_with(const Git& source, const std::string& commit, const fs::path& folder) {
  fs::create_directories(folder);
  // It has no remote to fetch large files from.
  Git copy(folder, {{"GIT_LFS_SKIP_SMUDGE", "1"}});
  copy.run({"init", "--quiet", commit.size() == 40 ? "--object-format=sha1" : "--object-format=sha256"});
  const std::vector<std::string> tags = nearest_tags(source, commit);
  if (copy.resolve(commit) && nearest_tags(copy, commit) == tags) return copy;
  for (const std::string& tag : split(copy.run({"tag", "--list"}), '\n'))
    copy.run({"update-ref", "-d", "refs/tags/" + tag});
  fetch_missing_files(Git(source.folder(), own_credentials()), commit);
  const auto start = history_start(source, commit, tags);
  // With a destination, git also brings the tags of the commits that it fetches.
  copy.run({"fetch", "--quiet", start ? fmt::format("--shallow-since=@{} +0000", *start) : "--depth=1",
            "--no-recurse-submodules", source.folder(), '+' + commit + ":refs/measured"});
  return copy;
}

/// A crafted tree can put a link where a folder is expected.
void require_inside(const fs::path& folder, const fs::path& inner) {
  const auto is_special = [](const fs::path& part) {
    return part == ".." || lower_case(part.string()) == ".git";
  };
  if (inner.empty()) return;
  if (std::ranges::any_of(inner, is_special) ||
      fs::weakly_canonical(folder / inner) != fs::canonical(folder) / inner)
    throw std::runtime_error(printable(inner.string()) + " lies behind a symbolic link");
}

void copy_working_file(const fs::path& from, const fs::path& to) {
  // The copy is dated now, so that a build notices even a return to older contents.
  remove_tree(to);
  fs::create_directories(to.parent_path());
  fs::copy(from, to, fs::copy_options::copy_symlinks);
}

void write_committed_file(const ListedFile& file, const std::string& commit, const fs::path& to) {
  const Git repository(file.place);
  remove_tree(to);
  fs::create_directories(to.parent_path());
  if (file.mode == "120000") return fs::create_symlink(repository.blob(file.id), to);
  // The draft of an atomic write has a name that a crafted link could take.
  std::ofstream(to, std::ios::binary) << repository.blob(file.id);
  if (file.mode == "100755")
    fs::permissions(to, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  fill_large_file(repository, commit, to);
}

void add_working_files(const fs::path& root, const fs::path& inner, const fs::path& excluded,
                       std::set<std::string>& files) {
  for (const std::string& name : Git(root / inner).working_files()) {
    const fs::path path = root / inner / name;
    if (std::ranges::mismatch(excluded, path).in1 == excluded.end()) continue;
    const auto status = fs::symlink_status(path);
    if (fs::is_regular_file(status) || fs::is_symlink(status)) {
      files.insert(inner / name);
    } else if (fs::exists(path / ".git")) {
      add_working_files(root, inner / name, excluded, files);
    }
  }
}

bool same_file(const fs::path& a, const fs::path& b) {
  const auto status = fs::symlink_status(a);
  const auto other = fs::symlink_status(b);
  if (status.type() != other.type()) return false;
  if (fs::is_symlink(status)) return fs::read_symlink(a) == fs::read_symlink(b);
  if (status.permissions() != other.permissions() || fs::file_size(a) != fs::file_size(b)) return false;
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  return std::equal(std::istreambuf_iterator<char>(first), {}, std::istreambuf_iterator<char>(second));
}

}  // namespace

void fetch_missing_files(const Git& repository, const std::string& commit) {
  const auto promisor =
      repository.query({"config", "--name-only", "--get-regexp", R"(^remote\..*\.promisor$)", "true"});
  if (!promisor) return;
  const std::string key = split(*promisor, '\n').front();
  const std::string remote = key.substr(key.find('.') + 1, key.rfind('.') - key.find('.') - 1);
  const auto start = history_start(repository, commit, nearest_tags(repository, commit));
  // The first pass may bring only the folders, which name the files.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<std::string> missing;
    for (const std::string& line :
         split(repository.run({"rev-list", "--objects", "--no-object-names", "--missing=print",
                               start ? fmt::format("--max-age={}", *start) : "--no-walk", commit}),
               '\n')) {
      if (line.starts_with('?')) missing.push_back(line.substr(1));
    }
    // That many ids fit on any command line.
    constexpr std::size_t batch = 2000;
    for (std::size_t i = 0; i < missing.size(); i += batch) {
      std::vector<std::string> arguments{"-c",
                                         "fetch.negotiationAlgorithm=noop",
                                         "fetch",
                                         "--quiet",
                                         "--no-tags",
                                         "--no-write-fetch-head",
                                         "--no-recurse-submodules",
                                         "--filter=blob:none",
                                         remote};
      arguments.insert(arguments.end(), missing.begin() + std::ptrdiff_t(i),
                       missing.begin() + std::ptrdiff_t(std::min(i + batch, missing.size())));
      repository.run(arguments);
    }
  }
}

void check_out(const Git& source, const std::string& commit, const fs::path& folder,
               const SubmoduleSources& submodules) {
  const Git copy = repository_with(source, commit, folder);
  // Git would not replace a large file that it was told to take as unchanged.
  if (copy.resolve("HEAD")) copy.run({"reset", "--quiet", commit});
  copy.run({"checkout", "--quiet", "--force", "--detach", commit});
  fill_large_files(source, commit, copy);
  for (const auto& [path, pinned] : source.submodules_at(commit)) {
    require_inside(folder, path);
    if (const auto inner = submodule_repository(source, path, pinned, submodules))
      check_out(*inner, pinned, folder / path, submodules);
  }
}

void set_head(const Git& source, const std::string& commit, const fs::path& folder) {
  repository_with(source, commit, folder).run({"reset", "--quiet", commit});
}

void lay_over(const Overlay& overlay, const std::string& commit, const fs::path& folder) {
  // Deletions go first, since a file may give way to a folder.
  for (const bool deletes : {true, false}) {
    for (const auto& [path, file] : overlay) {
      if (file.has_value() == deletes) continue;
      require_inside(folder, fs::path(path).parent_path());
      if (lower_case(fs::path(path).filename().string()) == ".git" || fs::path(path).filename() == "..")
        continue;
      if (deletes) {
        remove_tree(folder / path);
      } else if (file->mode.empty()) {
        copy_working_file(file->place, folder / path);
      } else {
        write_committed_file(*file, commit, folder / path);
      }
    }
  }
}

namespace {

/// A submodule's build may ask git too, and must not be told about its parent.
void set_heads(const Git& source, const fs::path& folder) {
  const auto head = source.resolve("HEAD");
  if (!head) return;
  set_head(source, *head, folder);
  for (const auto& [path, pinned] : source.submodules_at(*head)) {
    if (const auto inner = submodule_repository(source, path, pinned, {})) set_heads(*inner, folder / path);
  }
}

}  // namespace

WorkingTreeMirror::WorkingTreeMirror(const Git& source, fs::path folder, fs::path manifest,
                                     const fs::path& excluded)
    : source_(source), folder_(std::move(folder)), manifest_(std::move(manifest)) {
  add_working_files(source.folder(), "", excluded, files_);
}

SourceChanges WorkingTreeMirror::changes() const {
  SourceChanges changes;
  if (fs::exists(manifest_)) {
    for (const std::string& name : split(read_file(manifest_, limits::result_file_bytes), '\0')) {
      if (!files_.contains(name)) changes.deleted.push_back(name);
    }
  }
  for (const std::string& name : files_) {
    if (!same_file(source_.folder() / name, folder_ / name)) changes.written.push_back(name);
  }
  return changes;
}

void WorkingTreeMirror::update(const SourceChanges& changes) const {
  std::string listing;
  for (const std::string& name : files_) listing += name + '\0';
  write_file_atomically(manifest_, listing);
  for (const std::string& name : changes.written) copy_working_file(source_.folder() / name, folder_ / name);
  set_heads(source_, folder_);
}

}  // namespace benchgate
