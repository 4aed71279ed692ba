#include "measure/workspace/large_files.hpp"

#include <fmt/core.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "measure/workspace/file_list.hpp"

namespace benchgate {
namespace {

/// Git LFS's own way to say that a project does not need its large files.
bool may_keep_pointers() {
  return environment_variable("GIT_LFS_SKIP_SMUDGE").value_or("0") != "0";
}

std::optional<std::string> pointed_object(const fs::path& file) {
  constexpr std::size_t longest_pointer = 1024;
  constexpr std::string_view key = "\noid sha256:";
  constexpr std::size_t digits = 64;
  if (!fs::is_regular_file(fs::symlink_status(file)) || fs::file_size(file) >= longest_pointer)
    return std::nullopt;
  const std::string text = read_file(file, longest_pointer);
  if (!text.starts_with("version https://git-lfs.") || text.find(key) == std::string::npos)
    return std::nullopt;
  std::string id = text.substr(text.find(key) + key.size(), digits);
  return id.size() == digits && is_commit_id(id) ? std::optional(std::move(id)) : std::nullopt;
}

std::vector<std::string> large_file_paths(const Git& checkout) {
  return split(checkout.run({"ls-files", "-z", "--", ":(attr:filter=lfs)"}), '\0');
}

fs::path object_store(const Git& repository) {
  return fs::path(repository.run({"rev-parse", "--path-format=absolute", "--git-common-dir"})) /
         repository.query({"config", "--path", "lfs.storage"}).value_or("lfs") / "objects";
}

/// Returns whether it was a pointer, and now is not.
bool fill_from(const fs::path& store, const Git& repository, const std::string& commit,
               const fs::path& file) {
  const auto id = pointed_object(file);
  if (!id) return false;
  const fs::path object = store / id->substr(0, 2) / id->substr(2, 2) / *id;
  if (!fs::exists(object) && may_keep_pointers()) return false;
  if (!fs::exists(object) && !repository.remotes().empty())
    repository.query({"lfs", "fetch", repository.remotes().front(), commit});
  if (!fs::exists(object)) {
    throw std::runtime_error(fmt::format(
        "{} of {} is kept in Git LFS, and could not be fetched; see that git-lfs is installed and that "
        "`git lfs fetch origin {}` works, or set GIT_LFS_SKIP_SMUDGE=1 if the benchmarks need no such file",
        printable(file.filename().string()), short_commit(commit), commit));
  }
  const fs::perms permissions = fs::status(file).permissions();
  fs::remove(file);
  fs::copy_file(object, file);
  fs::permissions(file, permissions);
  return true;
}

}  // namespace

bool uses_large_files(const Git& repository, const std::string& commit) {
  return repository
      .query({"grep", "--quiet", "--fixed-strings", "filter=lfs", commit, "--", "*.gitattributes"})
      .has_value();
}

void fill_large_file(const Git& repository, const std::string& commit, const fs::path& file) {
  if (pointed_object(file)) fill_from(object_store(repository), repository, commit, file);
}

void fill_large_files(const Git& repository, const std::string& commit, const Git& checkout) {
  const std::vector<std::string> paths = large_file_paths(checkout);
  if (paths.empty()) return;
  const fs::path store = object_store(repository);
  for (const std::string& path : paths) {
    // So that the checkout is not dirty, and the next one leaves the file in place.
    if (fill_from(store, repository, commit, checkout.folder() / path))
      checkout.run({"update-index", "--assume-unchanged", "--", path});
  }
}

void require_large_files(const Git& repository) {
  if (may_keep_pointers()) return;
  for (const std::string& path : large_file_paths(repository)) {
    if (!pointed_object(repository.folder() / path)) continue;
    throw InputError(
        fmt::format("{} is only a Git LFS pointer; run `git lfs pull`, or set GIT_LFS_SKIP_SMUDGE=1 if the "
                    "benchmarks need no such file",
                    printable((repository.folder() / path).string())));
  }
  const auto head = repository.resolve("HEAD");
  for (const auto& [path, pinned] : head ? repository.submodules_at(*head) : SubmoduleSources{}) {
    if (const auto inner = submodule_repository(repository, path, pinned, {})) require_large_files(*inner);
  }
}

}  // namespace benchgate
