#include "jobs/regressions.hpp"

#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "api/routes.hpp"
#include "core/system/crypto.hpp"
#include "core/util/text.hpp"
#include "jobs/fixes.hpp"
#include "reporting/render/regression_wording.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/jobs.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/runs.hpp"
#include "reporting/store/server_state.hpp"

namespace benchgate::api {
namespace {

OrderedJson regression_fields(const Call& call, const Regression& regression) {
  const auto step = store::active_step(call.database, regression.id);
  const auto commit = [&](const std::string& id) {
    return store::find_commit(call.database, call.repository.id, id);
  };
  const auto first = commit(regression.range.previous);
  const auto last = commit(regression.range.current);
  const bool is_accepted = regression.state == RegressionState::accepted;
  return {
      {"id", regression.id},
      {"state", name_of(regression.state)},
      {"title", regression_title(regression)},
      {"testbed", regression.testbed},
      {"commit", text_or_null(regression.culprit)},
      {"subject", text_or_null(last && !regression.culprit.empty() ? last->subject : "")},
      {"previous", text_or_null(regression.range.previous)},
      {"current", regression.range.current},
      {"pull_request", id_or_null(regression.pull_request)},
      {"ratio", number_or_null(regression.largest().ratio)},
      {"run", regression.run},
      {"bisect_job", step ? OrderedJson(step->id) : OrderedJson()},
      {"bisect_stopped", regression.state == RegressionState::open && regression.culprit.empty() &&
                             store::was_bisect_stopped(call.database, regression.id)},
      {"bisect_steps", store::count_finished_steps(call.database, regression.id)},
      {"commits_in_range", first && last ? id_or_null(last->depth - first->depth) : OrderedJson()},
      {"accepted", is_accepted ? OrderedJson{{"by", regression.accepted_by}, {"reason", regression.reason}}
                               : OrderedJson()},
      {"fixed_by", text_or_null(regression.fixed_by)},
      {"note", text_or_null(regression.note)},
      {"created_at", timestamp(regression.created_at)},
      {"updated_at", timestamp(regression.updated_at)},
      {"benchmarks", regressed_rows_fields(regression.rows)}};
}

Regression chosen_regression(const Call& call) {
  auto regression = store::find_regression(call.database, call.repository.id, call.id);
  if (!regression) throw http::Refusal(404, "no such regression");
  return std::move(*regression);
}

std::vector<Regression> listed_regressions(const Call& call, std::size_t most) {
  const auto word = call.request.parameter("state");
  const auto state = word ? enum_named<RegressionState>(*word) : std::nullopt;
  if (word && !state) throw http::Refusal(400, unknown_choice("state", *word, names_of(RegressionState{})));
  return store::list_regressions(call.database, call.repository.id,
                                 {.before = call.number("before"),
                                  .state = state,
                                  .testbed = call.request.parameter("testbed"),
                                  .most = most});
}

http::Response change_regression(const Call& call, const std::function<void(Regression&)>& change) {
  call.database.write([&] {
    Regression regression = chosen_regression(call);
    change(regression);
    save_and_announce(call.database, regression);
  });
  return get_regression(call);
}

}  // namespace

http::Response list_regressions(const Call& call) {
  OrderedJson list = OrderedJson::array();
  const std::size_t limit = call.limit(50, 500);
  for (const Regression& regression : listed_regressions(call, limit + 1))
    list.push_back(regression_fields(call, regression));
  return page_of("regressions", std::move(list), limit);
}

http::Response get_regression_feed(const Call& call) {
  const std::string id =
      hmac_sha256_hex(store::server_key(call.database), fmt::format("feed {}", call.repository.id));
  // Relative to the feed, which works under any name and behind any proxy.
  const std::string site = call.settings.public_url.empty() ? "../../../../.." : call.settings.public_url;
  return {.content_type = "application/atom+xml; charset=utf-8",
          .body = regression_feed(listed_regressions(call, call.limit(50, 500)), call.repository.name,
                                  "urn:benchgate:" + id.substr(0, 16), site + "/#/" + call.repository.name)};
}

http::Response get_regression(const Call& call) {
  return http::json_response(regression_fields(call, chosen_regression(call)));
}

http::Response accept_regression(const Call& call) {
  const Json body = read_body(call, [](const std::string& text) { return parse_json(text); });
  const std::string reason(trim(text_member(body, "reason")));
  const std::string author(trim(text_member(body, "by")));
  if (reason.empty() || count_characters(reason) > 1000 || count_characters(author) > 100)
    throw http::Refusal(
        400,
        R"(send {"reason": "why", "by": "who"}, with a reason of at most 1,000 characters, and a name of at most 100)");
  return change_regression(call, [&](Regression& regression) {
    if (regression.state == RegressionState::fixed) throw http::Refusal(409, "this regression is fixed");
    if (regression.state == RegressionState::accepted)
      throw http::Refusal(409,
                          fmt::format("{} has accepted this already; reopen it first to give another reason",
                                      regression.accepted_by));
    regression.state = RegressionState::accepted;
    regression.accepted_by = author.empty() ? "a token's holder" : printable(author);
    regression.reason = printable(reason);
  });
}

http::Response reopen_regression(const Call& call) {
  return change_regression(call, [&](Regression& regression) {
    const RegressionState before = std::exchange(regression.state, RegressionState::open);
    regression.fixed_by.clear();
    for (RegressedRow& one : regression.rows) one.fixed_by.clear();
    // No run could close it while it was accepted. Whoever reopens a fixed one disputes that fix.
    if (before == RegressionState::accepted) note_stored_fixes(call.database, regression);
    resume_bisect(call.database, regression);
  });
}

}  // namespace benchgate::api
