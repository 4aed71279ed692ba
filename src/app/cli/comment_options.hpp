#pragma once

#include <string>
#include <vector>

#include "app/ci_job/credentials.hpp"
#include "app/ci_job/publisher.hpp"
#include "app/cli/subcommands.hpp"

namespace benchgate::cli {

void add_label_option(CLI::App& command, std::string& label);

/// The options of `record` for its comment and its job summary.
class CommentOptions {
 public:
  explicit CommentOptions(CLI::App& command);

  /// Throws InputError now for what would fail only after the results were stored.
  void check(const std::string& repository, const Credentials& credentials) const;

  PublisherSettings settings_for(const Report& report) const;

 private:
  std::string comment_;
  std::vector<std::string> mentions_;
  std::string summary_file_;
  std::string label_;
};

}  // namespace benchgate::cli
