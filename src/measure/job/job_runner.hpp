#pragma once

#include "core/model/job.hpp"
#include "core/model/listing.hpp"
#include "measure/session/session.hpp"

namespace benchgate {

/// Brings a commit, and all that its checkout needs, into the job's repository.
using CommitFetcher = std::function<void(const std::string&)>;

/// Builds both sides, measures them, and judges. Failures of the project's commands are in the report.
/// So is an interrupt, after which the caller should end the program. Throws InputError if the job cannot
/// start.
Report run_job(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress,
               const CommitFetcher& fetch = {});

/// Measures every suite in pairs, whatever its mode. The machine code is compared only if asked. Throws
/// Interrupted.
Report run_paired_job(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress,
                      bool compare_code);

/// Builds only the current side, and compares it with itself for every round that its suites allow.
Report run_self_comparison(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress);

/// Builds only the current side, and asks each suite's program what it is. Suites that run on request are
/// included.
std::vector<SuiteListing> list_suites(const JobSpec& job, const fs::path& log_folder,
                                      const ProgressSink& progress);

}  // namespace benchgate
