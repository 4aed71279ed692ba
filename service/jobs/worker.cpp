#include "jobs/worker.hpp"

#include <spdlog/spdlog.h>

#include "jobs/job_spec.hpp"
#include "jobs/mainline.hpp"
#include "judge/conclusion.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/report_json.hpp"
#include "model/text.hpp"
#include "render/report_wording.hpp"
#include "store/results.hpp"
#include "store/runs.hpp"
#include "system/interrupt.hpp"
#include "system/process.hpp"

namespace benchgate {
namespace {

class JobCancelled : public std::exception {};

fs::path find_benchgate() {
  const fs::path beside = fs::read_symlink("/proc/self/exe").parent_path();
  const auto found =
      find_on_path("benchgate", beside.string() + ':' + environment_variable("PATH").value_or(""));
  if (!found) throw InputError("cannot find the benchgate command beside benchgate-server or on PATH");
  return *found;
}

}  // namespace

Worker::Worker(const Settings& settings)
    : settings_(settings),
      database_(settings.database, store::Database::Open::existing),
      benchgate_(find_benchgate()) {}

bool Worker::work() {
  // There is one worker, so a job that is still marked running was cut off by a stop or a failure.
  store::requeue_running_jobs(database_);
  const auto job = store::claim_job(database_);
  if (!job) return false;
  const RepositorySettings* repository = settings_.find_repository(job->repository);
  if (repository == nullptr) {
    store::end_job(database_, job->id, store::JobState::cancelled,
                   "the server no longer lists this repository");
    return true;
  }

  try {
    if (job->kind == store::JobKind::scan) {
      scan_mainline(database_, Mirror(settings_, *repository), *job);
    } else {
      spdlog::info("job {}: measuring {}", job->id, describe(*job));
      store_report(*job, measure(*job, *repository));
    }
  } catch (const JobCancelled&) {
    spdlog::info("job {}: cancelled", job->id);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    // Whatever it was, the job ends here, so that it cannot hold up the queue.
    spdlog::error("job {}: {}", job->id, error.what());
    if (job->kind == store::JobKind::scan) {
      store::end_job(database_, job->id, store::JobState::failed, error.what());
    } else {
      store_report(*job,
                   error_report({.current = {job->head}}, settings_.testbed.name, {.message = error.what()}));
    }
  }
  return true;
}

Report Worker::measure(const store::Job& job, const RepositorySettings& repository) {
  const PreparedJob prepared = prepare_job(database_, settings_, Mirror(settings_, repository), job);
  const fs::path folder = job_folder(settings_, job.id);
  remove_tree(folder);
  fs::create_directories(folder);
  write_file_atomically(folder / job_files::spec, job_to_json(prepared.spec));

  const auto stop_if_cancelled = [&] {
    if (!store::find_job(database_, job.id).value().is_active()) throw JobCancelled();
  };
  const Completion completion = run_process({.arguments = {benchgate_, "run", "--job", folder},
                                             .folder = folder,
                                             .grace = std::chrono::seconds(10),
                                             .on_tick = stop_if_cancelled});
  if (!fs::exists(folder / job_files::report)) {
    return error_report(
        prepared.spec.revision, prepared.spec.testbed,
        {.message = "benchgate run " + completion.describe(), .log = log_tail(completion.log)});
  }
  Report report = report_from_json(read_file(folder / job_files::report, limits::result_file_bytes));
  report.notes.insert(report.notes.end(), prepared.notes.begin(), prepared.notes.end());
  return report;
}

void Worker::store_report(const store::Job& job, const Report& report) {
  database_.write([&] {
    // A job that was cancelled at the last moment leaves no report.
    if (!store::end_job(database_, job.id, store::JobState::done)) return;
    const store::Id run = store::add_run(database_, job.repository_id, job.id, report, job.pull_request);
    if (job.kind == store::JobKind::commit) store::add_to_history(database_, job.repository_id, run, report);
    spdlog::info("job {}: {}", job.id, headline(report));
  });
}

fs::path job_folder(const Settings& settings, store::Id job) {
  return settings.data_folder / "jobs" / std::to_string(job);
}

std::string describe(const store::Job& job) {
  const std::string subject = job.kind == store::JobKind::pull_request ? fmt::format("#{}", job.pull_request)
                                                                       : ' ' + printable(job.branch);
  return fmt::format("{}{} at {}", job.repository, subject, short_commit(job.head));
}

}  // namespace benchgate
