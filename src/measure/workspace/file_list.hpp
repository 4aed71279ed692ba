#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/system/git.hpp"

namespace benchgate {

/// For each submodule's commit, a repository that has it.
using SubmoduleSources = std::map<std::string, std::string>;

struct ListedFile {
  /// Git's, such as "100644". Empty for a file of the working tree.
  std::string mode;
  /// Equal only if the contents are.
  std::string id;
  /// The repository that has the object, or the file itself in the working tree.
  fs::path place;

  bool is_submodule() const { return mode == "160000"; }
  bool is_link() const { return mode == "120000"; }
  bool is_same(const ListedFile& other) const { return mode == other.mode && id == other.id; }
};

/// By path.
using FileList = std::map<std::string, ListedFile>;

/// Files to lay over a checkout. An empty one is to be deleted.
using Overlay = std::map<std::string, std::optional<ListedFile>>;

/// From `sources`, or else the submodule's own checkout. Nothing if there is neither.
std::optional<Git> submodule_repository(const Git& parent, const std::string& path, const std::string& pinned,
                                        const SubmoduleSources& sources);

/// A commit's files, and those of its submodules beside each submodule's own entry.
FileList files_at(const Git& repository, const std::string& commit, const SubmoduleSources& sources);

/// The working tree's files and links, with those of its submodules, and without ids. A file that a sparse
/// checkout leaves out is listed as the index has it. Nothing below `excluded` is listed.
FileList working_files(const Git& repository, const fs::path& excluded = {});

/// One of those, with its id.
std::optional<ListedFile> working_file(const FileList& files, const std::string& path);

/// The submodules, at any depth, that the working tree should have and that were never initialised.
std::vector<std::string> empty_submodules(const Git& repository);

/// Those that were changed, added or deleted.
std::vector<std::string> differing_files(const FileList& before, const FileList& after);

std::string file_list_text(const FileList& files);
/// The places are lost.
FileList parse_file_list(std::string_view text);

}  // namespace benchgate
