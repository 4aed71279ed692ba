#include <fstream>

#include <nlohmann/json.hpp>

#include "api/routes.hpp"
#include "jobs/queue.hpp"
#include "jobs/worker.hpp"

namespace benchgate::api {
namespace {

std::string latest_progress(const Call& call, const store::Job& job) {
  if (job.state != store::JobState::running || call.settings.data_folder.empty()) return {};
  std::ifstream lines(job_folder(call.settings, job.id) / job_files::progress);
  std::string latest;
  for (std::string line; std::getline(lines, line);) latest = line;
  return latest;
}

OrderedJson job_fields(const Call& call, const store::Job& job) {
  return {{"id", job.id},
          {"kind", name_of(job.kind)},
          {"state", name_of(job.state)},
          {"pull_request", id_or_null(job.pull_request)},
          {"branch", text_or_null(job.branch)},
          {"commit", text_or_null(job.head)},
          {"progress", text_or_null(latest_progress(call, job))},
          {"detail", text_or_null(job.detail)},
          {"run", id_or_null(job.run)},
          {"created_at", timestamp(job.created_at)}};
}

store::Job job_with_id(const Call& call, store::Id id) {
  const auto job = store::find_job(call.database, id);
  if (!job || job->repository_id != call.repository.id) throw http::Refusal(404, "no such job");
  return *job;
}

}  // namespace

http::Response list_jobs(const Call& call) {
  const std::size_t limit = call.limit(50, 500);
  OrderedJson jobs = OrderedJson::array();
  for (const store::Job& job :
       store::list_jobs(call.database, call.repository.id, call.number("before"), limit)) {
    jobs.push_back(job_fields(call, job));
  }
  return page_of("jobs", jobs, limit);
}

http::Response get_job(const Call& call) {
  return http::json_response(job_fields(call, job_with_id(call, call.id)));
}

http::Response cancel_job(const Call& call) {
  if (!store::end_job(call.database, job_with_id(call, call.id).id, store::JobState::cancelled,
                      "by request")) {
    throw http::Refusal(409, "this job has already ended");
  }
  return get_job(call);
}

http::Response retry_job(const Call& call) {
  store::Id id = 0;
  call.database.write([&] {
    const store::Job job = job_with_id(call, call.id);
    const bool superseded = job.kind == store::JobKind::commit
                                ? store::has_newer_job_for_head(call.database, job)
                                : store::latest_job_like(call.database, job)->id != job.id;
    if (job.is_active() || superseded)
      throw http::Refusal(409, "this job has not ended, or a newer one has replaced it");
    id = store::add_job(call.database, job);
  });
  return http::json_response(job_fields(call, job_with_id(call, id)), 202);
}

}  // namespace benchgate::api
