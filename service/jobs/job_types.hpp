#pragma once

#include "core/model/job.hpp"
#include "jobs/mirror.hpp"
#include "reporting/store/jobs.hpp"

namespace benchgate {

/// What a job can draw on while it is prepared.
struct JobContext {
  store::Database& database;
  const Mirror& mirror;
  /// Null without a forge.
  GitHub* github;
};

/// What one kind of job compares, and what follows from its report. A scan measures nothing, and has no type.
class JobType {
 public:
  virtual ~JobType() = default;

  /// Fetches its commits, and fills in the previous side, the rules and the trust.
  virtual void prepare(const JobContext& context, const store::Job& job, JobSpec& spec) const = 0;

  /// In the transaction that stores its run.
  virtual void follow_up(store::Database& /*database*/, const store::Job& /*job*/, store::Id /*run*/,
                         const Report& /*report*/) const {}
};

const JobType& type_of(const store::Job& job);

/// The target branch's commits share their builds. No change shares one with another.
inline constexpr const char* merged_trust = "merged";

}  // namespace benchgate
