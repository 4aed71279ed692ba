#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/cli/subcommands.hpp"
#include "core/system/git.hpp"
#include "reporting/history/archive.hpp"

namespace benchgate::cli {

/// --database, --data-js, --server and --repository: where results are kept, and for which repository.
class HistoryPlace {
 public:
  explicit HistoryPlace(CLI::App& command);

  bool is_given() const { return !database_.empty() || !data_js_.file.empty() || is_server(); }
  bool is_server() const { return !server_.empty(); }

  /// `from_ci` is what the CI system calls it, if anything.
  std::string repository_name(const std::optional<Git>& git, const std::string& from_ci = {}) const;

  /// Throws InputError. `tool` is what a new entry in a data.js says wrote it, and may be empty.
  std::unique_ptr<Archive> open(const std::string& repository, const std::optional<std::string>& server_token,
                                const std::string& tool = {}) const;

 private:
  std::string database_;
  DataJsOptions data_js_;
  std::string server_;
  std::string repository_;
};

}  // namespace benchgate::cli
