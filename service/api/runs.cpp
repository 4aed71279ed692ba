#include "reporting/store/runs.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "api/routes.hpp"
#include "core/model/json_fields.hpp"
#include "core/util/text.hpp"
#include "jobs/regressions.hpp"
#include "reporting/history/database_archive.hpp"

namespace benchgate::api {
namespace {

OrderedJson run_fields(const Call& call, const store::Run& run) {
  return {
      {"id", run.id},
      {"verdict", name_of(run.verdict)},
      {"pull_request", id_or_null(run.pull_request)},
      {"branch", text_or_null(run.branch)},
      {"previous", text_or_null(run.commit.previous)},
      {"current", run.commit.current},
      {"testbed", run.testbed},
      {"job", id_or_null(run.job)},
      {"created_at", timestamp(run.created_at)},
      {"benchmarks", run.benchmarks},
      {"regressed", run.regressed},
      {"improved", run.improved},
      {"failed", run.failed},
      {"problems", run.problems},
      {"narrowed", run.is_narrowed},
      {"subject", text_or_null(run.subject)},
      {"has_report", run.has_report},
      {"links",
       {{"report", fmt::format("/api/v1/repositories/{}/runs/{}/report", call.repository.name, run.id)}}}};
}

}  // namespace

http::Response add_run(const Call& call) {
  const Recording recording = read_body(call, recording_from_json);
  const store::Id run = save_recording(call.database, call.repository.name, recording, [&](store::Id saved) {
    track_regressions(call.database, call.repository.id, saved, recording.report, RunOrigin::upload);
  });
  return http::json_response(
      run_fields(call, store::list_runs(call.database, call.repository.id, {.id = run}).at(0)), 201);
}

http::Response get_baseline(const Call& call) {
  return http::json_response(
      history_fields(find_baseline(call.database, call.repository, read_body(call, query_from_json))));
}

http::Response list_runs(const Call& call) {
  const store::RunFilter filter{.before = call.number("before"),
                                .pull_request = call.number("pull_request"),
                                .branch = call.request.parameter("branch"),
                                .commit = call.request.parameter("commit"),
                                .most = call.limit(50, 500) + 1};
  if (filter.commit && !is_commit_id(*filter.commit))
    throw http::Refusal(400, "commit must be a full commit id");
  OrderedJson runs = OrderedJson::array();
  for (const store::Run& run : store::list_runs(call.database, call.repository.id, filter))
    runs.push_back(run_fields(call, run));
  return page_of("runs", std::move(runs), filter.most - 1);
}

http::Response get_run(const Call& call) {
  const auto runs = store::list_runs(call.database, call.repository.id, {.id = call.id});
  if (runs.empty()) throw http::Refusal(404, "no such run");
  return http::json_response(run_fields(call, runs.front()));
}

http::Response get_report(const Call& call) {
  if (call.request.parameter("format").value_or("json") == "json" && !call.flag("wording")) {
    if (auto stored = store::load_report_json(call.database, call.repository.id, call.id))
      return {.body = std::move(*stored)};
  } else if (const auto report = store::load_report(call.database, call.repository.id, call.id)) {
    return report_response(call, *report);
  }
  const auto runs = store::list_runs(call.database, call.repository.id, {.id = call.id});
  if (runs.empty()) throw http::Refusal(404, "no such run");
  throw http::Refusal(
      410, "this report has been pruned; its summary is at commits/" + runs.front().commit.current);
}

}  // namespace benchgate::api
