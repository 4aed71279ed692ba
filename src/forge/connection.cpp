#include "forge/connection.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "forge/payloads.hpp"
#include "model/text.hpp"
#include "system/crypto.hpp"
#include "system/interrupt.hpp"

namespace benchgate {
namespace {

constexpr int most_pages = 1000;

std::string next_page(const HttpReply& reply) {
  const std::string links = reply.header("link");
  const auto end = links.find(R"(>; rel="next")");
  const auto start = links.rfind('<', end);
  return end == std::string::npos || start == std::string::npos ? ""
                                                                : links.substr(start + 1, end - start - 1);
}

std::string base64_for_url(std::string_view data) {
  return replace_all(replace_all(replace_all(base64(data), "+", "-"), "/", "_"), "=", "");
}

}  // namespace

Seconds ForgeAccess::back_off(int failures) const {
  return retry_delay * std::min(1 << std::min(failures, 10), 600);
}

std::optional<Seconds> ForgeConnection::requested_pause(const HttpReply& reply) {
  auto seconds = parse_number(reply.header("retry-after"));
  if (!seconds && reply.header("x-ratelimit-remaining") == "0")
    seconds = parse_number(reply.header("x-ratelimit-reset")).value_or(0) - double(std::time(nullptr));
  if (seconds) return std::clamp(Seconds(*seconds), access_.retry_delay, Seconds(3600));
  const bool is_limit =
      reply.status == 429 ||
      (reply.status == 403 && lower_case(reply.body).find("rate limit") != std::string::npos);
  if (!is_limit) return std::nullopt;
  // GitHub asks for a minute at first.
  return access_.back_off(6 + limits_in_a_row_++);
}

HttpReply ForgeConnection::send(HttpCall call, const std::string& token) {
  if (Clock::now() < silent_until_)
    throw ForgeError("the forge's rate limit has not lifted yet", 429, silent_until_ - Clock::now());
  if (call.method != "GET") {
    sleep_unless_interrupted(
        std::chrono::ceil<std::chrono::milliseconds>(last_write_ + access_.write_interval - Clock::now()));
    last_write_ = Clock::now();
  }
  call.headers = {"Authorization: Bearer " + token, "Accept: application/vnd.github+json",
                  "X-GitHub-Api-Version: 2022-11-28", "Content-Type: application/json"};
  HttpReply reply = send_http(call);
  const auto pause = requested_pause(reply);
  if (pause) silent_until_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(*pause);
  if (reply.status / 100 == 2) {
    limits_in_a_row_ = 0;
    return reply;
  }
  throw ForgeError(fmt::format("{} {} answered {}: {}", call.method, call.url, reply.status,
                               printable(abbreviate(replace_all(reply.body, token, "***"), 300))),
                   reply.status, pause);
}

std::string ForgeConnection::app_token() const {
  // Backdated and short of the ten minutes allowed, since clocks differ.
  const std::int64_t now = std::time(nullptr);
  const std::string claims =
      base64_for_url(R"({"alg":"RS256","typ":"JWT"})") + '.' +
      base64_for_url(dump_compact({{"iat", now - 60}, {"exp", now + 480}, {"iss", access_.app_id}}));
  return claims + '.' + base64_for_url(rsa_sha256_signature(access_.private_key, claims));
}

std::string ForgeConnection::own_login() {
  const std::scoped_lock own_turn(turn_);
  try {
    if (!login_ && !access_.is_app())
      login_ = text_member(parse_json(send({.url = access_.api_url + "/user"}, access_.token).body), "login");
  } catch (const ForgeError& error) {
    if (!error.is_permanent()) throw;
  }
  return login_.value_or("");
}

Json ForgeConnection::installation(const std::string& repository) {
  const std::scoped_lock own_turn(turn_);
  return parse_json(
      send({.url = fmt::format("{}/repos/{}/installation", access_.api_url, repository)}, app_token()).body);
}

std::string ForgeConnection::token_for(const std::string& repository) {
  if (!access_.is_app()) return access_.token;
  const std::scoped_lock own_turn(turn_);
  InstallationToken& held = tokens_[repository];
  if (Clock::now() < held.renew_at) return held.token;

  const std::string url = fmt::format("{}/app/installations/{}/access_tokens", access_.api_url,
                                      id_member(installation(repository), "id"));
  // It lasts an hour, and a fetch that starts with it may take half of one.
  held = {
      text_member(parse_json(send({.method = "POST", .url = url, .body = "{}"}, app_token()).body), "token"),
      Clock::now() + std::chrono::minutes(25)};
  return held.token;
}

HttpReply ForgeConnection::request_url(const std::string& method, const std::string& repository,
                                       const std::string& url, const std::string& body) {
  const std::scoped_lock own_turn(turn_);
  try {
    return send({.method = method, .url = url, .body = body}, token_for(repository));
  } catch (const ForgeError& error) {
    if (error.status == 401) tokens_.erase(repository);
    throw;
  }
}

HttpReply ForgeConnection::request(const std::string& method, const std::string& repository,
                                   const std::string& path, const std::string& body) {
  return request_url(method, repository, fmt::format("{}/repos/{}{}", access_.api_url, repository, path),
                     body);
}

void ForgeConnection::for_each(const std::string& repository, const std::string& path,
                               const std::function<void(const Json&)>& visit) {
  HttpReply reply = request("GET", repository, path);
  for (int page = 1;; ++page) {
    for (const Json& item : parse_json(reply.body)) visit(item);
    const std::string url = next_page(reply);
    if (url.empty()) return;
    if (origin_of(url) != origin_of(access_.api_url) || page == most_pages)
      throw std::runtime_error("the forge's list continues at " + printable(url) + ", which is not followed");
    reply = request_url("GET", repository, url, "");
  }
}

}  // namespace benchgate
