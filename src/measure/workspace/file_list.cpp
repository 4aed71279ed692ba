#include "measure/workspace/file_list.hpp"

#include <cstdint>

#include <fmt/core.h>

#include "core/system/crypto.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Each record is a mode, a word, an id, a tab and a path, as git ls-tree writes it.
FileList parse_records(std::string_view text, const fs::path& place) {
  FileList files;
  for (const std::string& record : split(text, '\0')) {
    const std::size_t tab = record.find('\t');
    auto fields = split(record.substr(0, tab), ' ');
    fields.resize(3);
    files.try_emplace(files.end(), record.substr(tab + 1), ListedFile{fields[0], fields[2], place});
  }
  return files;
}

struct IndexEntry {
  std::string path;
  ListedFile file;
  /// A sparse checkout need not have it.
  bool is_skipped = false;
};

std::vector<IndexEntry> index_of(const Git& repository) {
  std::vector<IndexEntry> entries;
  // Each record is a tag, a mode, an id, a stage, a tab and a path.
  for (const std::string& record : split(repository.run({"ls-files", "-z", "-t", "--stage"}), '\0')) {
    const std::size_t tab = record.find('\t');
    const auto fields = split(record.substr(0, tab), ' ');
    entries.push_back(
        {record.substr(tab + 1), {fields.at(1), fields.at(2), repository.folder()}, fields[0] == "S"});
  }
  return entries;
}

void add_working_files(const Git& repository, const fs::path& inner, const fs::path& excluded,
                       FileList& files) {
  for (const std::string& name : repository.working_files()) {
    const fs::path path = repository.folder() / name;
    if (!excluded.empty() && is_within(path, excluded)) continue;
    const auto status = fs::symlink_status(path);
    if (fs::is_regular_file(status) || fs::is_symlink(status)) {
      files[inner / name] = {.place = path};
    } else if (fs::exists(path / ".git")) {
      add_working_files(Git(path), inner / name, excluded, files);
    }
  }
  for (const auto& [path, file, is_skipped] : index_of(repository)) {
    if (is_skipped && !file.is_submodule()) files.try_emplace(inner / path, file);
  }
}

}  // namespace

std::optional<Git> submodule_repository(const Git& parent, const std::string& path, const std::string& pinned,
                                        const SubmoduleSources& sources) {
  if (sources.contains(pinned)) return Git(sources.at(pinned));
  return fs::exists(parent.folder() / path / ".git") ? std::optional(Git(parent.folder() / path))
                                                     : std::nullopt;
}

FileList files_at(const Git& repository, const std::string& commit, const SubmoduleSources& sources) {
  FileList files = parse_records(repository.run({"ls-tree", "-r", "-z", commit}), repository.folder());
  FileList inner_files;
  for (const auto& [path, file] : files) {
    const auto inner =
        file.is_submodule() ? submodule_repository(repository, path, file.id, sources) : std::nullopt;
    if (!inner || !inner->resolve(file.id)) continue;
    for (auto& [name, inner_file] : files_at(*inner, file.id, sources))
      inner_files[path + '/' + name] = std::move(inner_file);
  }
  files.merge(inner_files);
  return files;
}

FileList working_files(const Git& repository, const fs::path& excluded) {
  FileList files;
  add_working_files(repository, "", excluded, files);
  return files;
}

std::optional<ListedFile> working_file(const FileList& files, const std::string& path) {
  if (!files.contains(path)) return std::nullopt;
  ListedFile file = files.at(path);
  if (!file.mode.empty()) return file;
  const auto status = fs::symlink_status(file.place);
  file.id = fs::is_symlink(status)
                ? sha256_hex(fs::read_symlink(file.place).string())
                : sha256_hex(read_file(file.place, SIZE_MAX)) + std::to_string(int(status.permissions()));
  return file;
}

std::vector<std::string> empty_submodules(const Git& repository) {
  std::vector<std::string> paths;
  for (const auto& [path, file, is_skipped] : index_of(repository)) {
    if (!file.is_submodule() || is_skipped) continue;
    if (const auto inner = submodule_repository(repository, path, file.id, {})) {
      for (const std::string& nested : empty_submodules(*inner)) paths.push_back(path + '/' + nested);
    } else {
      paths.push_back(path);
    }
  }
  return paths;
}

std::vector<std::string> differing_files(const FileList& before, const FileList& after) {
  std::vector<std::string> paths;
  for (const auto& [path, file] : after) {
    const auto earlier = before.find(path);
    if (earlier == before.end() || !earlier->second.is_same(file)) paths.push_back(path);
  }
  for (const auto& [path, file] : before) {
    if (!after.contains(path)) paths.push_back(path);
  }
  return paths;
}

std::string file_list_text(const FileList& files) {
  std::string text;
  for (const auto& [path, file] : files) text += fmt::format("{} - {}\t{}", file.mode, file.id, path) + '\0';
  return text;
}

FileList parse_file_list(std::string_view text) {
  return parse_records(text, {});
}

}  // namespace benchgate
