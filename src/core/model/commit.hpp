#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace benchgate {

struct Commit {
  std::string id;
  std::vector<std::string> parents;
  std::string subject;
  /// Seconds since 1970.
  std::int64_t committed_at = 0;
  /// How many first-parent ancestors it has. Unlike dates, this always follows the branch's order.
  std::int64_t depth = 0;
  std::string committer;
};

}  // namespace benchgate
