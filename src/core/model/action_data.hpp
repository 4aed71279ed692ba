#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/commit.hpp"
#include "core/model/history.hpp"

// The contents of a data.js, github-action-benchmark's history.

namespace benchgate {

/// One run.
struct ActionEntry {
  /// It has no parents and no depth.
  Commit commit;
  /// When it was recorded, in milliseconds since 1970.
  std::int64_t date = 0;
  std::string tool;
  ResultSet results;
  /// The entry as it was written, which is what gets written again.
  std::string json;
};

struct ActionSet {
  std::string name;
  std::vector<ActionEntry> entries;

  /// The name without any testbed that benchgate added to it.
  std::string suite() const;
  /// Empty unless benchgate added one.
  std::string testbed() const;
};

struct ActionData {
  std::int64_t last_update = 0;
  std::string repository_url;
  std::vector<ActionSet> sets;
  /// False for the plain JSON of external-data-json-path.
  bool is_script = true;
};

/// A chart shows one set, so each testbed but the default gets its own: "Benchmark (m2)".
std::string action_set_name(const std::string& suite, const std::string& testbed);

/// In the set's order. A commit that was measured again keeps its first place and takes its last values.
/// When a benchmark's unit changes, the newest one wins, unless each is to have its own series, as in a
/// database.
History history_of(const ActionSet& set, bool keeps_units_apart = false);

}  // namespace benchgate
