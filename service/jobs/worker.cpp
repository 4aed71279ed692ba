#include "jobs/worker.hpp"

#include <spdlog/spdlog.h>

#include "core/model/report_json.hpp"
#include "core/system/interrupt.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "jobs/job_facts.hpp"
#include "jobs/job_spec.hpp"
#include "jobs/slurm.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/runs.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate {
namespace {

class JobCancelled : public std::exception {};

// How often a job is put off before the reason becomes its report. With the usual back-off, the first is
// about an hour.
constexpr int most_outages = 15;
constexpr int max_job_retries = 4;

Report failure_of(const store::Job& job, Problem problem) {
  return error_report({.current = {job.head}}, job.testbed, std::move(problem));
}

std::optional<Report> report_in(const fs::path& folder, const store::Job& job) {
  if (!fs::exists(folder / job_files::report)) return std::nullopt;
  const std::string text = read_file(folder / job_files::report, limits::result_file_bytes);
  // A power cut can leave it empty, and a restored backup gives an old folder's id to a new job.
  if (text.empty()) return std::nullopt;
  Report report = report_from_json(text);
  return report.revision.current.commit == job.head ? std::optional(std::move(report)) : std::nullopt;
}

/// Empty if the job failed before its commit was fetched.
std::string subject_of(const Git& mirror, const std::string& commit) {
  if (!is_commit_id(commit) || !fs::exists(mirror.folder() / "objects")) return {};
  return abbreviate(printable(mirror.query({"log", "-1", "--format=%s", commit, "--"}).value_or("")), 200);
}

}  // namespace

Worker::Worker(const Settings& settings, Slot slot, GitHub* github, Janitor& janitor)
    : settings_(settings),
      slot_(std::move(slot)),
      github_(github),
      janitor_(janitor),
      database_(settings.database, store::Database::Open::existing),
      launcher_(slot_.testbed->slurm ? slurm_launcher(settings, *slot_.testbed->slurm, database_)
                                     : local_launcher(settings)) {}

bool Worker::work() {
  if (disk_is_full(settings_)) make_room();
  const auto job = store::claim_job(database_, slot_.testbed->name, slot_.name);
  if (!job) return false;
  if (settings_.find_repository(job->repository) == nullptr) {
    store::end_job(database_, job->id, store::JobState::cancelled,
                   "the server no longer lists this repository");
  } else if (job->starts % store::suspicious_starts == 0 && !slot_.testbed->slurm) {
    store::requeue_job(database_, job->id);
  } else {
    attempt(*job);
    janitor_.sweep(database_);
  }
  return true;
}

void Worker::attempt(const store::Job& job) {
  spdlog::info("job {}: measuring {} on {}", job.id, describe(job), slot_.name);
  const auto ran_out_of_room = [this, before = janitor_.rescues()] {
    return disk_is_full(settings_) || janitor_.rescues() != before;
  };
  std::optional<Report> report;
  try {
    report = measure(job);
  } catch (const JobCancelled&) {
    return spdlog::info("job {}: cancelled", job.id);
  } catch (const Interrupted&) {
    throw;
  } catch (const FetchFailure& failure) {
    if (!ran_out_of_room())
      return retry_later(job, failure.what(), failure.is_absent ? max_job_retries : most_outages);
  } catch (const LaunchFailure& failure) {
    return retry_later(job, failure.what(), max_job_retries);
  } catch (const DiskFull&) {
    report.reset();
  } catch (const std::exception& error) {
    // Whatever it was, the job ends here, so that it cannot hold up the queue.
    spdlog::error("job {}: {}", job.id, error.what());
    report = failure_of(job, {.message = error.what()});
  }
  if (report && (report->problems.empty() || !ran_out_of_room())) return store_report(job, *report);
  remove_tree(settings_.job_folder(job.id));
  // If this fails, something else has filled the disk, and the job waits without blame.
  make_room();
  retry_later(job, "the server's disk filled up during this job", max_job_retries);
}

Report Worker::measure(const store::Job& job) {
  const fs::path folder = settings_.job_folder(job.id);
  const bool is_resumed = job.starts > 1 || job.failures > 0;
  if (!is_resumed || !launcher_->is_under_way(job)) {
    if (auto report = is_resumed ? report_in(folder, job) : std::nullopt) return *report;
    write_job_folder(job);
  }
  told_progress_.clear();
  updates_ = 0;
  told_at_ = std::chrono::steady_clock::now();
  Problem ending = launcher_->run(job, [&] { watch(job); });
  // A service manager stops the job together with the server.
  throw_if_interrupted();
  auto report = report_in(folder, job);
  return report ? std::move(*report) : failure_of(job, std::move(ending));
}

void Worker::write_job_folder(const store::Job& job) {
  const Mirror mirror(settings_, *settings_.find_repository(job.repository), github_);
  const JobSpec spec = prepare_job({database_, mirror, github_}, settings_, slot_, job);
  const fs::path folder = settings_.job_folder(job.id);
  remove_tree(folder);
  fs::create_directories(folder);
  write_file_atomically(folder / job_files::spec, job_to_json(spec));
}

void Worker::watch(const store::Job& job) {
  if (!store::find_job(database_, job.id).value().is_active()) throw JobCancelled();
  if (disk_is_full(settings_)) make_room();
  // Only a check run can show progress. Each update waits twice as long, so that an hour takes about eight
  // writes.
  const auto now = std::chrono::steady_clock::now();
  if (github_ == nullptr || !settings_.forge->access.is_app() || job.kind == store::JobKind::commit ||
      job.is_background() ||
      now - told_at_ < std::min(30 << std::min(updates_, 5), 900) * settings_.forge->access.write_interval)
    return;
  told_at_ = now;
  ++updates_;
  const std::string progress = latest_progress(settings_, job);
  if (std::exchange(told_progress_, progress) != progress)
    store::add_task(database_, job.repository_id, store::OutboxTaskKind::publish, job.batch, false);
}

void Worker::make_room() {
  janitor_.sweep(database_);
  if (disk_is_full(settings_)) throw DiskFull(settings_);
}

void Worker::retry_later(const store::Job& job, const std::string& reason, int most_failures) {
  if (job.failures >= most_failures) return store_report(job, failure_of(job, {.message = reason}));
  const Seconds delay = settings_.back_off(job.failures);
  spdlog::warn("job {}: will try again in {}: {}", job.id, format_duration(delay), reason);
  store::requeue_job(database_, job.id, delay, reason);
}

void Worker::store_report(const store::Job& job, const Report& report) {
  const std::string subject = subject_of(Git(settings_.mirror_folder(job.repository)), job.head);
  database_.write([&] {
    // A job that was cancelled at the last moment leaves no report.
    if (!store::find_job(database_, job.id).value().is_active()) return;
    const store::Id run = store::add_run(database_, job.repository_id, job.id, report, job.pull_request);
    store::set_run_subject(database_, run, subject);
    // First, so that an acceptance is carried over before the check is published.
    type_of(job).follow_up(database_, job, run, report);
    store::end_job(database_, job.id, store::JobState::done);
  });
  spdlog::info("job {}: {}", job.id, headline(report));
}

}  // namespace benchgate
