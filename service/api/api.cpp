#include "api/api.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "api/access.hpp"
#include "api/routes.hpp"
#include "core/util/text.hpp"
#include "reporting/store/history.hpp"

namespace benchgate::api {
namespace {

struct Route {
  std::string method;
  /// Below /api/v1/repositories/OWNER/NAME; "#" is a number, and "*" any word.
  std::vector<std::string> path;
  std::vector<std::string_view> parameters;
  http::Response (*answer)(const Call&);
};

const std::vector<Route>& routes() {
  static const std::vector<Route> table{
      {"GET", {"runs"}, {"pull_request", "branch", "commit", "before", "limit"}, list_runs},
      {"POST", {"runs"}, {}, add_run},
      {"POST", {"baseline"}, {}, get_baseline},
      {"GET", {"runs", "#"}, {}, get_run},
      {"GET", {"runs", "#", "report"}, {"format", "wording"}, get_report},
      {"GET", {"jobs"}, {"active", "before", "limit"}, list_jobs},
      {"GET", {"jobs", "#"}, {}, get_job},
      {"POST", {"jobs", "#", "cancel"}, {}, cancel_job},
      {"POST", {"jobs", "#", "retry"}, {}, retry_job},
      {"GET", {"jobs", "#", "logs"}, {}, list_logs},
      {"GET", {"jobs", "#", "logs", "*"}, {}, get_log},
      {"GET", {"regressions"}, {"state", "testbed", "before", "limit"}, list_regressions},
      {"GET", {"regressions.atom"}, {"state", "testbed", "limit"}, get_regression_feed},
      {"GET", {"regressions", "#"}, {}, get_regression},
      {"POST", {"regressions", "#", "accept"}, {}, accept_regression},
      {"POST", {"regressions", "#", "reopen"}, {}, reopen_regression},
      {"GET", {"testbeds"}, {}, list_testbeds},
      {"GET", {"benchmarks"}, {"testbed", "search", "before", "limit", "format"}, list_benchmarks},
      {"GET",
       {"history"},
       {"name", "suite", "metric", "unit", "testbed", "before", "limit", "format"},
       get_history},
      {"GET", {"changes"}, {"commit", "testbed", "limit", "format"}, list_changes},
      {"GET", {"commits"}, {"testbed", "search", "before", "limit"}, list_commits},
      {"GET", {"commits", "*"}, {"testbed", "format"}, get_commit},
      {"GET", {"compare"}, {"previous", "current", "testbed", "format", "wording"}, compare_commits},
  };
  return table;
}

/// A misspelt filter must not quietly return everything.
void check_parameters(const http::Request& request, const Route& route) {
  for (const auto& [name, value] : request.query) {
    if (std::ranges::find(route.parameters, name) != route.parameters.end()) continue;
    throw http::Refusal(400, route.parameters.empty()
                                 ? "this address takes no parameter, not even " + printable(name)
                                 : unknown_choice("parameter", name, route.parameters));
  }
}

OrderedJson repository_fields(const store::Repository& repository, const Settings& settings) {
  const std::string path = "/api/v1/repositories/" + repository.name;
  return {
      {"name", repository.name},
      {"default_branch", text_or_null(repository.default_branch)},
      {"tip", text_or_null(repository.tip)},
      {"web_url", text_or_null(settings.forge ? settings.forge->access.web_url + '/' + repository.name
                                              : repository.web_url)},
      {"links", {{"runs", path + "/runs"}, {"jobs", path + "/jobs"}, {"benchmarks", path + "/benchmarks"}}}};
}

/// Otherwise the Back button would show it again after signing out.
http::Response kept_if(bool may_be_kept, http::Response response) {
  if (!may_be_kept) response.headers["Cache-Control"] = "no-store";
  return response;
}

http::Response list_repositories(const Access& access, const Settings& settings,
                                 const store::Database& database) {
  OrderedJson visible = OrderedJson::array();
  bool are_public = true;
  for (const store::Repository& repository : store::list_repositories(database)) {
    if (!access.can_read(repository)) continue;
    visible.push_back(repository_fields(repository, settings));
    are_public = are_public && access.is_public(repository);
  }
  return kept_if(are_public, http::json_response({{"repositories", visible},
                                                  {"takes_tokens", settings.forge.has_value()},
                                                  {"signed_in", access.is_signed_in()}}));
}

}  // namespace

http::Lane lane_of(const http::Request& request) {
  constexpr std::size_t repository_segments = 5;
  const auto ends_in = [&](const char* word) {
    return request.path.size() > repository_segments && request.path.back() == word;
  };
  if (request.method == "POST")
    return ends_in("runs") || ends_in("baseline") ? http::Lane::upload : http::Lane::write;
  return ends_in("report") || ends_in("compare") ? http::Lane::large_read : http::Lane::read;
}

void check_uploader(const http::Request& request, const Settings& settings, const store::Database& database) {
  Access(request, settings, database)
      .require(store::find_repository(database, request.path.at(3) + '/' + request.path.at(4)),
               store::Scope::write);
}

http::Response handle(const http::Request& request, const Settings& settings, store::Database& database) {
  const Access access(request, settings, database);
  const auto path = std::span(request.path).subspan(2);
  if (path.empty() || (path.size() == 1 && path[0] == "repositories")) {
    http::require_method(request, "GET");
    return list_repositories(access, settings, database);
  }
  if (path.size() == 1 && path[0] == "session") {
    if (request.method != "POST" && request.method != "DELETE") http::require_method(request, "POST, DELETE");
    return request.method == "POST" ? access.sign_in(request) : access.sign_out();
  }
  if (path.size() < 3 || path[0] != "repositories")
    throw http::Refusal(404, "no such address; start at /api/v1/repositories");

  const auto repository = store::find_repository(database, path[1] + '/' + path[2]);
  access.require(repository, request.method == "GET" ? store::Scope::read : store::Scope::write);
  const auto rest = path.subspan(3);
  if (rest.empty()) {
    http::require_method(request, "GET");
    OrderedJson fields = repository_fields(*repository, settings);
    fields["suites"] = store::list_suites(database, repository->id);
    fields["signed_in"] = access.is_signed_in();
    return kept_if(access.is_public(*repository), http::json_response(fields));
  }
  const auto fits = [](const std::string& pattern, const std::string& segment) {
    return pattern == "#" ? positive_number(segment).has_value() : pattern == "*" || pattern == segment;
  };
  std::string allowed;
  for (const Route& route : routes()) {
    if (!std::ranges::equal(route.path, rest, fits)) continue;
    allowed += (allowed.empty() ? "" : ", ") + route.method;
    if (route.method != request.method) continue;
    check_parameters(request, route);
    return kept_if(access.is_public(*repository),
                   route.answer({request, settings, database, *repository,
                                 rest.size() > 1 ? positive_number(rest[1]).value_or(0) : 0, rest.back()}));
  }
  if (!allowed.empty()) http::require_method(request, allowed);
  throw http::Refusal(404, "no such address; /openapi.yaml lists them all");
}

}  // namespace benchgate::api
