#include "jobs/queue.hpp"

#include <algorithm>

#include "core/util/text.hpp"
#include "reporting/forge/payloads.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/pull_requests.hpp"

namespace benchgate {

using store::ChangeFields;
using store::Job;
using store::JobKind;
using store::JobState;

Queue::Queue(store::Database& database, const RepositorySettings& settings)
    : database_(database),
      settings_(settings),
      repository_(store::ensure_repository(database, settings.name)) {}

Job Queue::job_for(const PullRequest& pull_request) const {
  return {.repository_id = repository_.id,
          .kind = JobKind::pull_request,
          .pull_request = pull_request.number,
          .head = pull_request.head,
          .fields = ChangeFields{pull_request.base},
          .from_fork = pull_request.from_fork};
}

Job Queue::job_for(JobKind kind, const std::string& branch, const std::string& head) const {
  return {.repository_id = repository_.id, .kind = kind, .branch = branch, .head = head};
}

Job Queue::job_for_merge_group(const std::string& branch, const std::string& head,
                               const std::string& built_on) const {
  const auto queued = read_queue_branch(branch).value_or(QueueBranch{});
  Job job = job_for(JobKind::merge_group, branch, head);
  job.pull_request = queued.pull_request;
  job.fields = ChangeFields{queued.base, built_on.empty() ? queued.previous : built_on};
  return job;
}

bool Queue::may_run(const PullRequest& pull_request) const {
  return !pull_request.from_fork ||
         store::find_decision(database_, repository_.id, pull_request, store::DecisionKind::approval);
}

std::optional<store::Id> Queue::notice(const PullRequest& pull_request, Source source) {
  std::optional<store::Id> batch;
  database_.write([&] {
    const auto known = store::find_pull_request(database_, repository_.id, pull_request.number);
    const bool changed = !known || known->differs_from(pull_request);
    const bool is_timed = known && pull_request.updated_at != 0;
    if (is_timed &&
        pull_request.updated_at < known->updated_at + (changed && source != Source::fresh ? 1 : 0)) {
      // Times are in whole seconds, so only the forge can say which of two states is the later.
      if (changed && source != Source::fresh)
        store::add_task(database_, repository_.id, store::OutboxTaskKind::refresh, pull_request.number);
      return;
    }
    if (changed || pull_request.updated_at > known->updated_at)
      store::save_pull_request(database_, repository_.id, pull_request);
    if (changed && known) release_check(*known);
    if (changed && (known || source != Source::old))
      batch = reconcile_jobs(pull_request, known && known->state == PullRequestState::closed);
  });
  return batch;
}

void Queue::release_check(const PullRequest& former) {
  for (const Job& job : store::jobs_for_head(database_, repository_.id, former.head)) {
    if (job.pull_request != former.number && !job.is_narrowed())
      return store::add_task(database_, repository_.id, store::OutboxTaskKind::publish, job.batch);
  }
}

std::optional<store::Id> Queue::reconcile_jobs(const PullRequest& pull_request, bool reopened) {
  Job job = job_for(pull_request);
  if (pull_request.state == PullRequestState::closed) {
    withdraw(job, "the pull request was closed");
    return std::nullopt;
  }
  job.state = pull_request.state == PullRequestState::draft && !settings_.run_drafts ? JobState::draft
              : may_run(pull_request)                                                ? JobState::queued
                                                                                     : JobState::unapproved;
  const auto serves = [&](const Job& old) {
    return old.head == job.head && old.as<ChangeFields>().base == pull_request.base &&
           (old.state == job.state || (old.state == JobState::done && !reopened) ||
            (old.state == JobState::running && job.state == JobState::queued));
  };
  const store::Batch latest = store::latest_batch(database_, job);
  if (!latest.empty() && std::ranges::all_of(latest, serves)) return std::nullopt;
  return submit(job);
}

std::optional<store::Id> Queue::notice_merge_group(const std::string& branch, const std::string& head,
                                                   const std::string& built_on) {
  Job job = job_for_merge_group(branch, head, built_on);
  std::optional<store::Id> batch;
  database_.write([&] {
    const store::Batch known = store::latest_batch(database_, job, {.head = head});
    if (!known.empty() && !known.front().as<ChangeFields>().left_queue) return;
    // A group holds every pull request ahead of it too, and nothing says which those are.
    const auto own = store::find_pull_request(database_, repository_.id, job.pull_request);
    job.from_fork = !own || own->from_fork || store::has_open_fork(database_, repository_.id);
    batch = submit(job);
  });
  return batch;
}

void Queue::withdraw_merge_group(const std::string& branch) {
  database_.write([&] {
    for (const Job& job : store::active_jobs_like(database_, job_for_merge_group(branch, "", "")))
      store::leave_merge_queue(database_, job.id);
  });
}

store::Id Queue::submit(const Job& job) {
  store::Id batch = 0;
  database_.write([&] {
    // Every commit of the default branch is measured, so none replaces another.
    for (const Job& old :
         job.kind == JobKind::commit ? store::Batch{} : store::active_jobs_like(database_, job)) {
      if (old.head != job.head || old.is_narrowed() == job.is_narrowed())
        store::end_job(database_, old.id, JobState::cancelled,
                       "replaced by a job for " + short_commit(job.head));
    }
    batch = store::add_batch(database_, job, settings_.testbeds);
  });
  return batch;
}

std::optional<store::Id> Queue::repeat(const Job& job) {
  std::optional<store::Id> batch;
  database_.write([&] {
    if (job.is_background()) return;
    const store::Batch latest =
        store::latest_batch(database_, job, {job.is_narrowed(), job.kind == JobKind::commit ? job.head : ""});
    if (job.kind == JobKind::scan || latest.front().batch != job.batch ||
        std::ranges::any_of(latest, &Job::is_active))
      return;
    if (job.kind == JobKind::pull_request) {
      const PullRequest now = store::find_pull_request(database_, repository_.id, job.pull_request).value();
      if (now.state == PullRequestState::closed || now.head != job.head || !may_run(now)) return;
    }
    Job again = job;
    again.state = JobState::queued;
    batch = submit(again);
  });
  return batch;
}

void Queue::withdraw(const Job& like, const std::string& reason) {
  database_.write([&] {
    for (const Job& job : store::active_jobs_like(database_, like))
      store::end_job(database_, job.id, JobState::cancelled, reason);
  });
}

store::Id Queue::submit_scan(const std::string& branch, const std::string& tip, const std::string& before) {
  Job scan = job_for(JobKind::scan, branch, tip);
  scan.fields = store::ScanFields{before};
  store::Id id = 0;
  database_.write([&] {
    // One that has not started yet will see this push too.
    const store::Batch latest = store::latest_batch(database_, scan);
    id = !latest.empty() && latest.front().state == JobState::queued ? latest.front().id
                                                                     : store::add_scan(database_, scan);
  });
  return id;
}

}  // namespace benchgate
