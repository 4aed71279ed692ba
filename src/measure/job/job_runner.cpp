#include "measure/job/job_runner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/system/interrupt.hpp"
#include "core/util/glob.hpp"
#include "core/util/text.hpp"
#include "measure/job/failure_hints.hpp"
#include "measure/job/job_run.hpp"
#include "measure/runner/suite_runner.hpp"

namespace benchgate {
namespace {

/// Nothing at the start of the history, or of the suite's.
std::optional<std::string> parent_with_suite(const JobSpec& job, const std::string& commit,
                                             const std::string& suite, const CommitFetcher& fetch) {
  const Git repository(job.repository);
  auto parent = job.may_fall_back ? repository.first_parent(commit) : std::nullopt;
  if (!parent) return std::nullopt;
  try {
    if (fetch) fetch(*parent);
    const auto project = job.config ? std::nullopt : project_at(repository, *parent, job.project_folder);
    return job.config || (project && project->find_suite(suite) != nullptr) ? parent : std::nullopt;
  } catch (const InputError&) {
    // With an invalid file, it borrows the current side's.
    return parent;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

JobSpec job_for_attempt(JobSpec job, const BaseAttempt& attempt) {
  if (!job.varies()) job.revision.previous = {attempt.commit};
  job.suites = {escape_glob(attempt.suite)};
  if (!attempt.benchmarks.empty()) job.filters.clear();
  for (const std::string& name : attempt.benchmarks) job.filters.push_back(escape_glob(name));
  job.shard = {};
  job.rebuild = false;
  job.histories.clear();
  return job;
}

void repair_base(RunResult& result, const JobSpec& job, const fs::path& log_folder,
                 const ProgressSink& progress, const CommitFetcher& fetch) {
  const auto measure = [&](const BaseAttempt& attempt) {
    JobSpec again = job_for_attempt(job, attempt);
    again.timeout -= result.elapsed;
    progress(fmt::format("The previous side of {} failed, so trying {}", attempt.suite,
                         short_commit(attempt.commit)));
    try {
      RunResult part = run_once(again, log_folder, progress,
                                {.excuses_previous = false,
                                 .shares_definitions = attempt.shares_definitions,
                                 .part_of = result.plan.all_suites});
      result.elapsed += part.elapsed;
      // The suite was only lent to the previous side, which has none of its own.
      const auto is_new = [](const Row& row) { return !row.status.previous; };
      if (const auto& rows = part.measured.report.rows; !rows.empty() && attempt.benchmarks.empty() &&
                                                        std::ranges::all_of(rows, is_new) &&
                                                        part.empty_reason == EmptyReason::no_baseline)
        result.empty_reason = part.empty_reason;
      return std::move(part.measured);
    } catch (const std::runtime_error& error) {
      return AttemptResult{error_report(again.revision, job.testbed, {.message = error.what()})};
    }
  };
  const auto parent_of = [&](const std::string& commit, const std::string& suite) {
    return parent_with_suite(job, commit, suite, fetch);
  };
  replace_broken_base(result.measured, {parent_of, measure});
}

}  // namespace

Report run_job(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress,
               const CommitFetcher& fetch) {
  RunResult result = run_once(job, log_folder, progress, {.always_paired = job.always_paired});
  // A step of a bisect skips a commit that does not work, and a folder that was built elsewhere stays as it
  // is.
  if (!job.always_paired && job.built_folder.previous.empty())
    run_until_interrupted([&] { repair_base(result, job, log_folder, progress, fetch); });
  Report& report = result.measured.report;
  std::ranges::move(failure_hints(report.problems, result.plan.suites, job.sandbox),
                    std::back_inserter(report.notes));
  return std::move(result).concluded();
}

Report run_paired_job(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress,
                      bool compare_code) {
  Report report = run_once(job, log_folder, progress,
                           {.always_paired = true, .compares_code = compare_code, .excuses_previous = false})
                      .concluded();
  throw_if_interrupted();
  return report;
}

Report run_self_comparison(const JobSpec& job, const fs::path& log_folder, const ProgressSink& progress) {
  JobSpec alone = job;
  alone.revision.previous = {};
  return run_once(alone, log_folder, progress,
                  {.against_itself = true, .always_paired = true, .compares_code = false})
      .concluded();
}

std::vector<SuiteListing> list_suites(const JobSpec& job, const fs::path& log_folder,
                                      const ProgressSink& progress) {
  JobSpec alone = job;
  alone.revision.previous = {};
  if (alone.suites.empty()) alone.suites = {"*"};
  return list_once(alone, log_folder, progress);
}

}  // namespace benchgate
