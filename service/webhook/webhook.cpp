#include "webhook/webhook.hpp"

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "core/system/crypto.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "reporting/forge/payloads.hpp"
#include "reporting/store/server_state.hpp"
#include "webhook/events.hpp"

namespace benchgate {
namespace {

void check_signature(const http::Request& request, const std::string& secret) {
  if (secret.empty())
    throw http::Refusal(404, "this server only polls; to take webhooks, give it a webhook_secret_file");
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

Outcome act_on(const http::Request& request, const Json& payload, const Settings& settings,
               store::Database& database) {
  const std::string event = request.header("x-github-event");
  const EventHandler handler = handler_for(event);
  if (handler == nullptr) return {event == "ping" ? "pong" : "ignored: an event of no interest"};
  const Json& source = member(payload, "repository");
  const RepositorySettings* listed = settings.find_repository(text_member(source, "full_name"));
  // After a rename, the forge redirects requests for the old name.
  if (listed == nullptr)
    listed = settings.find_repository(store::name_by_forge_id(database, id_member(source, "id")));
  if (listed == nullptr) return {"ignored: the server does not list this repository"};

  Outcome outcome{"ignored: this delivery has been seen before"};
  database.write([&] {
    // In the same transaction as the job, so that a delivery that fails can be sent again.
    const std::string guid = request.header("x-github-delivery");
    if (!store::record_delivery(database, guid.empty() ? sha256_hex(request.body) : guid)) return;
    Queue queue(database, *listed);
    store::set_forge_id(database, queue.repository().id, id_member(source, "id"));
    try {
      outcome = handler(payload, database, queue);
    } catch (const InputError& error) {
      throw http::Refusal(400, error.what());
    }
  });
  return outcome;
}

}  // namespace

http::Response handle_webhook(const http::Request& request, const Settings& settings,
                              store::Database& database) {
  http::require_method(request, "POST");
  check_signature(request, settings.forge->webhook_secret);
  const Outcome outcome = act_on(request, read_payload(request), settings, database);
  spdlog::info("webhook {} {}: {}{}", printable(abbreviate(request.header("x-github-event"), 50)),
               printable(abbreviate(request.header("x-github-delivery"), 50)), outcome.message,
               outcome.job ? fmt::format(", job {}", *outcome.job) : "");
  return http::json_response(
      {{"message", outcome.message}, {"job", outcome.job ? OrderedJson(*outcome.job) : OrderedJson()}},
      outcome.job ? 202 : 200);
}

}  // namespace benchgate
