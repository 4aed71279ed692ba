#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace benchgate {

namespace fs = std::filesystem;

/// Reads files and pipes. Throws InputError, naming the path, if it cannot or the limit is passed.
std::string read_file(const fs::path& path, std::size_t limit_bytes);

/// The same, for what untrusted code left: a link, a pipe or a device is refused.
std::string read_plain_file(const fs::path& path, std::size_t limit_bytes);

/// Readers see the old contents or the new, never a part.
void write_file_atomically(const fs::path& path, std::string_view contents);

/// Removes a tree even where a build made its folders read-only.
void remove_tree(const fs::path& path);

/// Copies links as links, and shares blocks where the file system can.
void copy_tree(const fs::path& from, const fs::path& to);

/// Whether the path is the folder or lies in it, going by their names alone.
bool is_within(const fs::path& path, const fs::path& folder);

/// A variable that is set and not empty.
std::optional<std::string> environment_variable(const char* name);

std::map<std::string, std::string> process_variables();

/// benchgate's folder under an XDG variable, or else under `default_in_home`.
fs::path user_folder(const char* xdg_variable, const char* default_in_home);

/// A folder name that is readable, and distinct for each `path`.
std::string folder_name_for(const fs::path& path);

std::optional<fs::path> find_on_path(const std::string& program, const std::string& search_path);

std::string host_name();

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace benchgate
