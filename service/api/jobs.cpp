#include <nlohmann/json.hpp>

#include "api/routes.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "jobs/acceptance.hpp"
#include "jobs/job_facts.hpp"
#include "jobs/queue.hpp"

namespace benchgate::api {
namespace {

OrderedJson acceptance_fields(const std::optional<store::Decision>& acceptance) {
  if (!acceptance) return {};
  return {
      {"by", acceptance->author}, {"reason", acceptance->reason}, {"at", timestamp(acceptance->created_at)}};
}

OrderedJson time_or_null(std::int64_t seconds) {
  return text_or_null(seconds == 0 ? "" : timestamp(seconds));
}

OrderedJson job_fields(const Call& call, const store::Job& job) {
  return {{"id", job.id},
          {"batch", job.batch},
          {"kind", name_of(job.kind)},
          {"state", name_of(job.state)},
          {"pull_request", id_or_null(job.pull_request)},
          {"branch", text_or_null(job.branch)},
          {"commit", text_or_null(job.head)},
          {"testbed", text_or_null(job.testbed)},
          {"from_fork", job.from_fork},
          {"suites", job.suites},
          {"filters", job.filters},
          {"accepted", acceptance_fields(acceptance_of(call.database, job))},
          {"progress", text_or_null(latest_progress(call.settings, job))},
          {"detail", text_or_null(job.detail)},
          {"run", id_or_null(job.run)},
          {"regression", id_or_null(job.regression())},
          {"created_at", timestamp(job.created_at)},
          {"started_at", time_or_null(job.started_at)},
          {"ended_at", time_or_null(job.ended_at)}};
}

store::Job job_with_id(const Call& call, store::Id id) {
  const auto job = store::find_job(call.database, id);
  if (!job || job->repository_id != call.repository.id) throw http::Refusal(404, "no such job");
  return *job;
}

/// By name. A request only ever chooses among these, so it names no path.
std::map<std::string, fs::path> logs_of(const Call& call) {
  const fs::path folder = call.settings.job_folder(job_with_id(call, call.id).id);
  std::map<std::string, fs::path> logs;
  if (call.settings.data_folder.empty()) return logs;
  std::error_code gone;
  for (const fs::path& place : {folder, folder / job_files::logs}) {
    for (const auto& entry : fs::directory_iterator(place, gone)) {
      if (entry.path().extension() == ".log") logs[entry.path().filename()] = entry.path();
    }
  }
  return logs;
}

}  // namespace

http::Response list_jobs(const Call& call) {
  const std::size_t limit = call.limit(50, 500);
  OrderedJson jobs = OrderedJson::array();
  for (const store::Job& job : store::list_jobs(call.database, call.repository.id, call.number("before"),
                                                limit + 1, call.flag("active"))) {
    jobs.push_back(job_fields(call, job));
  }
  return page_of("jobs", std::move(jobs), limit);
}

http::Response get_job(const Call& call) {
  return http::json_response(job_fields(call, job_with_id(call, call.id)));
}

http::Response list_logs(const Call& call) {
  OrderedJson logs = OrderedJson::array();
  for (const auto& [name, file] : logs_of(call)) {
    std::error_code gone;
    if (const auto bytes = fs::file_size(file, gone); !gone)
      logs.push_back({{"name", name}, {"bytes", bytes}});
  }
  return http::json_response({{"logs", logs}});
}

http::Response get_log(const Call& call) {
  const auto logs = logs_of(call);
  if (!logs.contains(call.name)) throw http::Refusal(404, "no such log; old ones are removed");
  return {.content_type = "text/plain; charset=utf-8",
          .body = strip_colours(read_plain_file(logs.at(call.name), limits::result_file_bytes))};
}

http::Response cancel_job(const Call& call) {
  if (!store::end_job(call.database, job_with_id(call, call.id).id, store::JobState::cancelled,
                      "by request")) {
    throw http::Refusal(409, "this job has already ended");
  }
  return get_job(call);
}

http::Response retry_job(const Call& call) {
  const store::Job job = job_with_id(call, call.id);
  const RepositorySettings* listed = call.settings.find_repository(job.repository);
  const auto batch = listed != nullptr ? Queue(call.database, *listed).repeat(job) : std::nullopt;
  if (!batch)
    throw http::Refusal(
        409,
        job.is_background()
            ? "a job that the server has queued for itself, such as a step of a bisect, cannot be repeated"
            : "this job has not ended, may not run, or has been replaced by a newer one");
  return http::json_response(job_fields(call, job_with_id(call, *batch)), 202);
}

}  // namespace benchgate::api
