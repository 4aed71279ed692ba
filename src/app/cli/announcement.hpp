#pragma once

#include <string>
#include <vector>

#include "app/cli/subcommands.hpp"
#include "core/model/report.hpp"
#include "reporting/forge/github.hpp"

namespace benchgate::cli {

/// The comment and the job summary for a recorded run.
class Announcement {
 public:
  explicit Announcement(CLI::App& command);

  /// Throws InputError now for what would fail only after the results were stored.
  void check(const std::string& repository) const;

  void make(const Report& report, const CommentThread& thread) const;

 private:
  std::string comment_;
  std::vector<std::string> mentions_;
  std::string summary_file_;
};

}  // namespace benchgate::cli
