#pragma once

#include <string>
#include <vector>

namespace benchgate {

/// What differs between the files that a folder was last built from, and those that it is to have.
struct SourceChanges {
  std::vector<std::string> written;
  std::vector<std::string> deleted;

  bool empty() const { return written.empty() && deleted.empty(); }
};

/// Whether building again in place could keep something that a clean build would not have. Build tools notice
/// a newer input, but not one that is gone, nor a new flag or default. `commands` are the project's own,
/// and start in `folder`.
bool needs_clean_build(const SourceChanges& changes, const std::string& commands, const std::string& folder);

}  // namespace benchgate
