#include "measure/workspace/working_tree_mirror.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>

#include "core/system/interrupt.hpp"
#include "measure/workspace/checkout.hpp"
#include "measure/workspace/large_files.hpp"

namespace benchgate {
namespace {

bool has_same_contents(const fs::path& a, const fs::path& b) {
  if (fs::file_size(a) != fs::file_size(b)) return false;
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  return std::equal(std::istreambuf_iterator<char>(first), {}, std::istreambuf_iterator<char>(second));
}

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
    : source_(source),
      folder_(std::move(folder)),
      manifest_(std::move(manifest)),
      checkouts_(source, excluded),
      files_(working_files(source, excluded)) {}

bool WorkingTreeMirror::has_copy(const std::string& name, const ListedFile& file,
                                 const FileList& copied) const {
  const fs::path copy = folder_ / name;
  const auto status = fs::symlink_status(copy);
  if (!file.mode.empty()) return fs::exists(status) && copied.contains(name) && copied.at(name).is_same(file);
  const auto original = fs::symlink_status(file.place);
  if (status.type() != original.type()) return false;
  if (fs::is_symlink(status))
    return fs::read_symlink(copy) == checkouts_.own_target(name, fs::read_symlink(file.place));
  return status.permissions() == original.permissions() && has_same_contents(file.place, copy);
}

SourceChanges WorkingTreeMirror::changes() const {
  const FileList copied =
      fs::exists(manifest_) ? parse_file_list(read_file(manifest_, SIZE_MAX)) : FileList{};
  SourceChanges changes;
  for (const auto& [name, file] : copied) {
    if (!files_.contains(name)) changes.deleted.push_back(name);
  }
  for (const auto& [name, file] : files_) {
    if (!has_copy(name, file, copied)) changes.written.push_back(name);
  }
  return changes;
}

/// There may be very many, so git writes them in batches, from the copy's own index.
void WorkingTreeMirror::write_left_out(const Git& repository, const std::vector<std::string>& names) const {
  const std::string head = repository.resolve("HEAD").value_or("");
  const FileList committed = head.empty() ? FileList{} : files_at(repository, head, {});
  const fs::path inner = repository.folder().lexically_relative(source_.folder());
  const Git copy(folder_ / inner, {{"GIT_LFS_SKIP_SMUDGE", "1"}});
  const bool has_index = fs::exists(copy.folder() / ".git");
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    const std::string path = fs::path(name).lexically_relative(inner);
    if (has_index && committed.contains(path) && committed.at(path).is_same(files_.at(name))) {
      paths.push_back(path);
    } else {
      write_listed_file(files_.at(name), head, folder_ / name);
    }
  }
  for (auto next = paths.begin(); next != paths.end();) {
    // A command line has a limited length.
    constexpr std::size_t batch_bytes = 100'000;
    std::vector<std::string> arguments{"checkout-index", "--force", "--"};
    for (std::size_t bytes = 0; next != paths.end() && bytes < batch_bytes; bytes += next++->size() + 9)
      arguments.push_back(*next);
    copy.run(std::move(arguments));
  }
  for (const std::string& path : paths) fill_large_file(repository, head, copy.folder() / path);
}

void WorkingTreeMirror::update(const SourceChanges& changes) const {
  // If this is cut off, the next run must know every name that may be there, and trust none that was due.
  FileList begun = files_;
  for (const std::string& name : changes.written) begun[name] = {};
  write_file_atomically(manifest_, file_list_text(begun));
  std::map<fs::path, std::vector<std::string>> left_out;
  for (const std::string& name : changes.written) {
    throw_if_interrupted();
    const ListedFile& file = files_.at(name);
    if (file.mode.empty()) {
      write_listed_file(file, "", folder_ / name);
    } else {
      left_out[file.place].push_back(name);
    }
  }
  set_heads(source_, folder_);
  for (const auto& [repository, names] : left_out) write_left_out(Git(repository), names);
  for (const std::string& name : changes.written) keep_link_inside(checkouts_, folder_, name);
  write_file_atomically(manifest_, file_list_text(files_));
}

}  // namespace benchgate
