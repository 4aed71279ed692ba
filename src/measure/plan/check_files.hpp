#pragma once

#include "core/model/job.hpp"
#include "core/model/project.hpp"
#include "measure/workspace/file_list.hpp"

namespace benchgate {

/// What makes the current side's `check_files` exactly those of the previous commit.
Overlay previous_check_files(const JobSpec& job, const Suite& suite);

/// The patterns of `check_files` that match no file on either side.
std::vector<std::string> unmatched_check_files(const JobSpec& job, const Suite& suite);

}  // namespace benchgate
