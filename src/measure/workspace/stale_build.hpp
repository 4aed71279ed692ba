#pragma once

#include <string>
#include <vector>

#include "core/model/job.hpp"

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

/// Text that changes with the value of any variable that the commands name, or the side's files that describe
/// its build. `environment` is added to this process's.
std::string variables_fingerprint(const JobSpec& job, Side side, const std::string& commands,
                                  Environment environment);

}  // namespace benchgate
