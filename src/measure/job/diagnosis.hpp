#pragma once

#include <functional>
#include <string>

#include "core/model/finding.hpp"
#include "core/model/job.hpp"

// What the doctor commands look at.

namespace benchgate {

/// The check's answer, or else a failure with what it threw.
Finding finding_of(std::string subject, const std::function<std::string()>& check);

Finding examine_git();

/// Its absence is a warning unless it is `needed`.
Finding examine_sandbox(bool needed);

/// As a job's commands would see it.
Finding examine_gpu(std::string subject, const JobSpec& job);

}  // namespace benchgate
