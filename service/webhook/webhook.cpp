#include "webhook/webhook.hpp"

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "jobs/queue.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "store/repositories.hpp"
#include "system/crypto.hpp"

namespace benchgate {
namespace {

struct Outcome {
  std::string message;
  std::optional<store::Id> job;
};

void check_signature(const http::Request& request, const std::string& secret) {
  const std::string signature = request.header("x-hub-signature-256");
  if (secrets_equal(signature, "sha256=" + hmac_sha256_hex(secret, request.body))) return;
  throw http::Refusal(401, signature.empty()
                               ? "there is no X-Hub-Signature-256; give the webhook a secret"
                               : "the signature does not match; the two sides have different secrets");
}

Json read_payload(const http::Request& request) {
  try {
    const bool is_form = request.body.starts_with("payload=");
    Json payload = parse_json(is_form ? http::parse_form(request.body)["payload"] : request.body);
    if (!payload.is_object()) throw InputError("it is not an object");
    return payload;
  } catch (const InputError& error) {
    throw http::Refusal(400, std::string("cannot read the payload: ") + error.what());
  }
}

bool is_from_fork(const Json& pull_request, const std::string& repository) {
  // A fork that has been deleted leaves null here.
  return lower_case(text_member(member(member(pull_request, "head"), "repo"), "full_name")) !=
         lower_case(repository);
}

Outcome on_pull_request(const Json& payload, const store::Repository& repository, store::Database& database) {
  const std::string action = text_member(payload, "action");
  // Gitea says "synchronized", and "ref" for a new target.
  const bool has_new_head =
      action == "opened" || action == "reopened" || action == "synchronize" || action == "synchronized";
  const bool retargeted = action == "edited" && (member(payload, "changes").contains("base") ||
                                                 member(payload, "changes").contains("ref"));
  if (!has_new_head && !retargeted && action != "closed") return {"ignored: this action changes no code"};

  const Json& pull_request = member(payload, "pull_request");
  const Json& number = pull_request.contains("number") ? pull_request["number"] : member(payload, "number");
  const store::Job job{.repository_id = repository.id,
                       .kind = store::JobKind::pull_request,
                       .pull_request = number.is_number_integer() ? number.get<std::int64_t>() : 0,
                       .head = text_member(member(pull_request, "head"), "sha"),
                       .base = text_member(member(pull_request, "base"), "ref"),
                       .event_time = text_member(pull_request, "updated_at")};
  if (job.pull_request <= 0 || !is_commit_id(job.head) || job.base.empty()) {
    throw http::Refusal(400, "the pull request needs a number, a full head.sha and a base.ref");
  }
  if (action == "closed") {
    withdraw_change(database, job, "the pull request was closed");
    return {"noted: the pull request is closed"};
  }
  if (is_from_fork(pull_request, repository.name)) return {"ignored: pull requests from forks are not run"};
  const auto id = submit_change(database, job);
  return {id ? "queued" : "ignored: this commit or a later one already has a job", id};
}

Outcome on_push(const Json& payload, const store::Repository& repository, store::Database& database) {
  const std::string branch = text_member(member(payload, "repository"), "default_branch");
  if (branch.empty() || text_member(payload, "ref") != "refs/heads/" + branch ||
      member(payload, "deleted") == true) {
    return {"ignored: not a push to the default branch"};
  }
  const auto commit = [&](const char* key) {
    return is_commit_id(text_member(payload, key)) ? text_member(payload, key) : "";
  };
  return {"queued", submit_scan(database, repository.id, branch, commit("after"), commit("before"))};
}

Outcome act_on(const http::Request& request, const Json& payload, const Settings& settings,
               store::Database& database) {
  const std::string event = request.header("x-github-event");
  if (event != "pull_request" && event != "push")
    return {event == "ping" ? "pong" : "ignored: an event of no interest"};
  const RepositorySettings* listed =
      settings.find_repository(text_member(member(payload, "repository"), "full_name"));
  if (listed == nullptr) return {"ignored: the server does not list this repository"};

  Outcome outcome{"ignored: this delivery has been seen before"};
  database.write([&] {
    // In the same transaction as the job, so that a delivery that fails can be sent again.
    const std::string guid = request.header("x-github-delivery");
    if (!store::record_delivery(database, guid.empty() ? sha256_hex(request.body) : guid)) return;
    const store::Repository repository = store::ensure_repository(database, listed->name);
    outcome = event == "push" ? on_push(payload, repository, database)
                              : on_pull_request(payload, repository, database);
  });
  return outcome;
}

}  // namespace

http::Response handle_webhook(const http::Request& request, const Settings& settings,
                              store::Database& database) {
  http::require_method(request, "POST");
  check_signature(request, settings.forge->webhook_secret);
  const Outcome outcome = act_on(request, read_payload(request), settings, database);
  spdlog::info("webhook {}: {}", printable(abbreviate(request.header("x-github-event"), 50)),
               outcome.message);
  return http::json_response(
      {{"message", outcome.message}, {"job", outcome.job ? OrderedJson(*outcome.job) : OrderedJson()}},
      outcome.job ? 202 : 200);
}

}  // namespace benchgate
