#include "workspace/checkout.hpp"

#include <algorithm>
#include <fstream>
#include <set>

#include "model/limits.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

/// A repository of its own, so that builds can ask git about the commit and never reach the source.
Git repository_with(const Git& source, const std::string& commit, const fs::path& folder) {
  fs::create_directories(folder);
  Git copy(folder);
  copy.run({"init", "--quiet", commit.size() == 40 ? "--object-format=sha1" : "--object-format=sha256"});
  if (!copy.resolve(commit)) {
    copy.run(
        {"fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", source.folder(), commit});
  }
  return copy;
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

void check_out(const Git& source, const std::string& commit, const fs::path& folder,
               const std::map<std::string, std::string>& submodules) {
  repository_with(source, commit, folder).run({"checkout", "--quiet", "--force", "--detach", commit});
  for (const auto& [path, pinned] : source.submodules_at(commit)) {
    // A crafted tree can put a link and a submodule in one place.
    if (fs::weakly_canonical(folder / path) != fs::canonical(folder) / path)
      throw std::runtime_error("the submodule " + printable(path) + " lies behind a symbolic link");
    if (submodules.contains(pinned)) {
      check_out(Git(submodules.at(pinned)), pinned, folder / path, submodules);
    } else if (fs::exists(source.folder() / path / ".git")) {
      check_out(Git(source.folder() / path), pinned, folder / path, submodules);
    }
  }
}

void mirror_working_tree(const Git& source, const fs::path& folder, const fs::path& manifest,
                         const fs::path& excluded, const std::function<void()>& before_change) {
  std::set<std::string> files;
  add_working_files(source.folder(), "", excluded, files);
  if (fs::exists(manifest)) {
    for (const std::string& name : split(read_file(manifest, limits::result_file_bytes), '\0')) {
      if (files.contains(name)) continue;
      before_change();
      remove_tree(folder / name);
    }
  }
  std::string listing;
  for (const std::string& name : files) listing += name + '\0';
  write_file_atomically(manifest, listing);

  for (const std::string& name : files) {
    if (same_file(source.folder() / name, folder / name)) continue;
    before_change();
    // The copy is dated now, so that a build notices even a return to older contents.
    remove_tree(folder / name);
    fs::create_directories((folder / name).parent_path());
    fs::copy(source.folder() / name, folder / name, fs::copy_options::copy_symlinks);
  }
  if (const auto head = source.resolve("HEAD"))
    repository_with(source, *head, folder).run({"reset", "--quiet", *head});
}

}  // namespace benchgate
