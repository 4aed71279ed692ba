#include "measure/workspace/download_journal.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/core.h>

#include "measure/workspace/cache_layout.hpp"
#include "measure/workspace/file_list.hpp"

namespace benchgate {
namespace {

constexpr const char* journal_file = "downloads-before";

FileList downloaded_files(const fs::path& folder) {
  FileList files;
  std::error_code absent;
  for (const auto& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied, absent)) {
    ListedFile& file = files[entry.path().lexically_relative(folder)];
    if (!entry.is_symlink(absent) && entry.is_regular_file(absent))
      file.id = fmt::format("{}@{}", entry.file_size(absent),
                            entry.last_write_time(absent).time_since_epoch().count());
  }
  return files;
}

}  // namespace

DownloadJournal::DownloadJournal(Session& session, const fs::path& cache)
    : cache_(cache),
      lock_(session.lock_file(cache_layout::lock_of(cache / cache_layout::downloads),
                              "Waiting for the downloads")) {
  if (!is_open(cache)) return;
  undo();
  close();
}

bool DownloadJournal::is_open(const fs::path& cache) {
  return fs::exists(cache / journal_file);
}

void DownloadJournal::open() const {
  write_file_atomically(cache_ / journal_file,
                        file_list_text(downloaded_files(cache_ / cache_layout::downloads)));
}

void DownloadJournal::close() const {
  fs::remove(cache_ / journal_file);
}

void DownloadJournal::undo() const {
  const fs::path downloads = cache_ / cache_layout::downloads;
  const FileList before = parse_file_list(read_file(cache_ / journal_file, SIZE_MAX));
  const std::vector<std::string> changed = differing_files(before, downloaded_files(downloads));
  if (std::ranges::none_of(changed, [&](const std::string& path) { return before.contains(path); })) {
    for (const std::string& path : changed) remove_tree(downloads / path);
    return;
  }
  // What it overwrote cannot be brought back, and any build may refer to it.
  for (const auto& build : fs::directory_iterator(cache_ / cache_layout::builds)) {
    if (build.is_directory()) write_file_atomically(build.path() / cache_layout::unfinished_file, "");
  }
  remove_tree(downloads);
  fs::create_directories(downloads);
}

}  // namespace benchgate
