#include "cli/result_files.hpp"

#include <set>

#include "formats/results.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "system/files.hpp"

namespace benchgate::cli {

ResultSet read_result_file(const std::string& path, const ReadOptions& options) {
  const bool is_input = path == "-";
  return read_results(read_file(is_input ? "/dev/stdin" : path, limits::result_file_bytes),
                      is_input ? "standard input" : path, options);
}

std::vector<ResultSet> read_processes(const std::string& path, const ReadOptions& options) {
  if (!fs::is_directory(path)) return {read_result_file(path, options)};
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(path)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
      files.insert(entry.path());
  }
  if (files.empty()) throw InputError(printable(path) + ": this folder holds no result files");
  std::vector<ResultSet> processes;
  processes.reserve(files.size());
  for (const fs::path& file : files) processes.push_back(read_result_file(file, options));
  return processes;
}

}  // namespace benchgate::cli
