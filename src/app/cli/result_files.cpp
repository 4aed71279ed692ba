#include "app/cli/result_files.hpp"

#include <set>

#include "adapters/formats/results.hpp"
#include "core/system/files.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate::cli {
namespace {

std::set<fs::path> visible_files_in(const fs::path& folder) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
      files.insert(entry.path());
  }
  return files;
}

}  // namespace

ResultSet read_result_file(const std::string& path, const ReadOptions& options) {
  const bool is_input = path == "-";
  return read_results(read_file(is_input ? "/dev/stdin" : path, limits::result_file_bytes),
                      is_input ? "standard input" : path, options);
}

std::vector<ResultSet> read_processes(const std::string& path, const ReadOptions& options) {
  const std::set<fs::path> files = fs::is_directory(path) ? visible_files_in(path) : std::set<fs::path>{path};
  if (files.empty()) throw InputError(printable(path) + ": this folder holds no result files");
  std::vector<ResultSet> processes;
  processes.reserve(files.size());
  for (const fs::path& file : files) processes.push_back(read_result_file(file, options));
  return processes;
}

}  // namespace benchgate::cli
