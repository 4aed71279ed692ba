#include "measure/workspace/checkout.hpp"

#include <algorithm>
#include <fstream>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "core/system/secrets.hpp"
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

void fetch_commit(const Git& source, const std::string& commit, const Git& copy) {
  const std::vector<std::string> tags = nearest_tags(source, commit);
  if (copy.resolve(commit) && nearest_tags(copy, commit) == tags) return;
  for (const std::string& tag : split(copy.run({"tag", "--list"}), '\n'))
    copy.run({"update-ref", "-d", "refs/tags/" + tag});
  fetch_missing_files(Git(source.folder(), own_credentials()), commit);
  const auto start = history_start(source, commit, tags);
  // With a destination, git also brings the tags of the commits that it fetches.
  copy.run({"fetch", "--quiet", start ? fmt::format("--shallow-since=@{} +0000", *start) : "--depth=1",
            "--no-recurse-submodules", source.folder(), '+' + commit + ":refs/measured"});
}

/// Gives the folder a repository of its own, so that builds can ask git about the commit and never reach the
/// source. `change` is called with it.
void update_repository(const Git& source, const std::string& commit, const fs::path& folder,
                       const std::function<void(const Git&)>& change) {
  // A git that is cut off leaves locks, or a commit without its files.
  const fs::path marker = folder / ".git/benchgate-finished";
  if (std::error_code absent; !fs::remove(marker, absent)) remove_tree(folder / ".git");
  fs::create_directories(folder);
  // It has no remote to fetch large files from.
  const Git copy(folder, {{"GIT_LFS_SKIP_SMUDGE", "1"}});
  copy.run({"init", "--quiet", commit.size() == 40 ? "--object-format=sha1" : "--object-format=sha256"});
  fetch_commit(source, commit, copy);
  change(copy);
  write_file_atomically(marker, "");
}

}  // namespace

void require_inside(const fs::path& folder, const fs::path& inner) {
  const auto is_special = [](const fs::path& part) {
    return part == ".." || lower_case(part.string()) == ".git";
  };
  if (inner.empty()) return;
  if (std::ranges::any_of(inner, is_special) ||
      fs::weakly_canonical(folder / inner) != fs::canonical(folder) / inner)
    throw std::runtime_error(printable(inner.string()) + " lies behind a symbolic link");
}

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
  update_repository(source, commit, folder, [&](const Git& copy) {
    // Git would not replace a large file that it was told to take as unchanged.
    if (copy.resolve("HEAD")) copy.run({"reset", "--quiet", commit});
    copy.run({"checkout", "--quiet", "--force", "--detach", commit});
    fill_large_files(source, commit, copy);
  });
  for (const auto& [path, pinned] : source.submodules_at(commit)) {
    require_inside(folder, path);
    if (const auto inner = submodule_repository(source, path, pinned, submodules))
      check_out(*inner, pinned, folder / path, submodules);
  }
}

void set_head(const Git& source, const std::string& commit, const fs::path& folder) {
  update_repository(source, commit, folder, [&](const Git& copy) { copy.run({"reset", "--quiet", commit}); });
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
      } else {
        write_listed_file(*file, commit, folder / path);
      }
    }
  }
}

void write_listed_file(const ListedFile& file, const std::string& commit, const fs::path& to) {
  remove_tree(to);
  fs::create_directories(to.parent_path());
  if (file.mode.empty()) return fs::copy(file.place, to, fs::copy_options::copy_symlinks);
  const Git repository(file.place);
  if (file.is_link()) return fs::create_symlink(repository.blob(file.id), to);
  // The draft of an atomic write has a name that a crafted link could take.
  std::ofstream(to, std::ios::binary) << repository.blob(file.id);
  if (file.mode == "100755")
    fs::permissions(to, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  fill_large_file(repository, commit, to);
}

void keep_link_inside(const UserCheckouts& checkouts, const fs::path& folder, const std::string& name) {
  if (!fs::is_symlink(folder / name)) return;
  const fs::path target = fs::read_symlink(folder / name);
  const fs::path own = checkouts.own_target(name, target);
  if (own == target) return;
  require_inside(folder, fs::path(name).parent_path());
  fs::remove(folder / name);
  fs::create_symlink(own, folder / name);
}

}  // namespace benchgate
