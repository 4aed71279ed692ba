#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/model/history.hpp"
#include "core/model/recording.hpp"
#include "core/system/files.hpp"

namespace benchgate {

/// A place that keeps recorded results.
class Archive {
 public:
  virtual ~Archive() = default;

  /// The suite's past, which ends at the best commit that has results. It is empty if none has.
  virtual History baseline(const BaselineQuery& query) = 0;

  virtual void save(const Recording& recording) = 0;

  /// The suite that results with no name of their own continue, if there is just one.
  virtual std::optional<std::string> only_suite() = 0;
};

struct DataJsOptions {
  fs::path file;
  /// What a new entry says wrote it; empty for the same as the last.
  std::string tool;
  std::string repository_url;
  /// Older entries of the set are dropped.
  std::optional<std::size_t> most_entries;
};

// All create what is missing when they save, and throw InputError for what cannot be used.

/// It keeps other writers out for as long as it lives.
std::unique_ptr<Archive> open_data_js_archive(DataJsOptions options);
std::unique_ptr<Archive> open_database_archive(const fs::path& file, const std::string& repository);
std::unique_ptr<Archive> open_server_archive(const std::string& url, const std::string& repository,
                                             const std::string& token);

}  // namespace benchgate
