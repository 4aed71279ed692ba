#include "jobs/job_facts.hpp"

#include <fstream>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "reporting/store/commits.hpp"

namespace benchgate {

std::string latest_progress(const Settings& settings, const store::Job& job) {
  if (job.state != store::JobState::running || settings.data_folder.empty()) return {};
  std::ifstream lines(settings.job_folder(job.id) / job_files::progress);
  std::string latest;
  for (std::string line; std::getline(lines, line);) latest = line;
  return latest;
}

std::string describe(const store::Job& job) {
  const std::string subject = job.kind == store::JobKind::pull_request ? fmt::format("#{}", job.pull_request)
                                                                       : ' ' + printable(job.branch);
  const std::string purpose = job.regression() ? fmt::format(", to bisect regression {}", *job.regression())
                              : job.is_second_for_tip() ? ", against its parent"
                              : job.is_background()     ? fmt::format(" ({})", name_of(job.kind))
                                                        : "";
  return fmt::format("{}{} at {}{}", job.repository, subject, short_commit(job.head), purpose);
}

bool spans_commits(const store::Database& database, const store::Job& job, const Report& report) {
  const auto commit = job.kind == store::JobKind::commit || job.kind == store::JobKind::scheduled
                          ? store::find_commit(database, job.repository_id, job.head)
                          : std::nullopt;
  return commit && !commit->parents.empty() && base_commits(report) != std::vector{commit->parents.front()};
}

}  // namespace benchgate
