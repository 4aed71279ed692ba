#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/report.hpp"
#include "core/util/json.hpp"

namespace benchgate {

enum class RegressionState { open, accepted, fixed, not_reproduced };
constexpr auto names_of(RegressionState /*tag*/) {
  return std::to_array<std::string_view>({"open", "accepted", "fixed", "not_reproduced"});
}

struct RegressedRow {
  /// Without its samples.
  Row row;
  /// The commit at which it was as fast again, or gone.
  std::string fixed_by;
  /// The name that a later commit gave it, if any.
  std::string later_name;
};

/// Rows that got slower together on the default branch, on one testbed.
struct Regression {
  std::int64_t id = 0;
  std::int64_t repository = 0;
  std::string testbed;
  RegressionState state = RegressionState::open;
  std::vector<RegressedRow> rows;
  /// It began after the previous commit, and no later than the current one. A bisect narrows this.
  Sides<std::string> range;
  /// The range as it was first seen. Each step of a bisect is compared with its previous commit.
  Sides<std::string> first_range;
  /// Commits in the range that could not be built, run or decided.
  std::vector<std::string> skipped;
  /// Set once a commit was measured against its own parent.
  std::string culprit;
  /// The evidence.
  std::int64_t run = 0;
  /// The culprit's, if it has one.
  std::int64_t pull_request = 0;
  std::string accepted_by;
  std::string reason;
  std::string fixed_by;
  std::string note;
  std::int64_t created_at = 0;
  std::int64_t updated_at = 0;

  /// The row that got worst.
  const Row& largest() const;

  /// A new record like this one, which takes these of its rows, by position.
  Regression split_off(const std::vector<bool>& taken);
};

OrderedJson regressed_rows_fields(const std::vector<RegressedRow>& rows);
std::vector<RegressedRow> read_regressed_rows(const std::string& text);

}  // namespace benchgate
