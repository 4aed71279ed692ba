#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/commit.hpp"
#include "core/model/report.hpp"
#include "core/util/json.hpp"

// What `benchgate record` asks of the place that keeps results, and what it hands over.

namespace benchgate {

inline constexpr const char* default_testbed = "default";

struct BaselineQuery {
  std::string suite;
  std::string testbed;
  /// The commit that was measured, which is never its own baseline.
  std::string commit;
  /// The commits that may be the baseline, the best first.
  std::vector<std::string> candidates;
  /// False in a shallow clone or without git. If no candidate has results, the latest results then stand in.
  bool knows_ancestry = false;
};

struct Recording {
  Report report;
  /// The measured commit, and then its first-parent ancestors if they are known.
  std::vector<Commit> line;
  bool knows_ancestry = false;
  bool on_default_branch = true;
  /// A pull request's results never enter the history.
  std::int64_t pull_request = 0;
};

// The bodies of the API's POST requests. Reading throws InputError.
std::string query_to_json(const BaselineQuery& query);
BaselineQuery query_from_json(std::string_view text);
std::string recording_to_json(const Recording& recording);
Recording recording_from_json(std::string_view text);

}  // namespace benchgate
