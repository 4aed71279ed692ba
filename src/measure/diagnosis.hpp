#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/job.hpp"

// What the doctor commands look at.

namespace benchgate {

struct Finding {
  enum class Level { ok, warning, failed };

  std::string subject;
  Level level = Level::ok;
  /// What was found, and the fix if one is needed.
  std::string text;
};

/// The check's answer, or else a failure with what it threw.
Finding finding_of(std::string subject, const std::function<std::string()>& check);

Finding examine_git();

/// Its absence is a warning unless it is `needed`.
Finding examine_sandbox(bool needed);

/// As a job's commands would see it.
Finding examine_gpu(std::string subject, const JobSpec& job);

/// Returns the exit code: 1 if anything failed.
int print_findings(std::span<const Finding> findings);

}  // namespace benchgate
