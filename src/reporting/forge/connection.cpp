#include "reporting/forge/connection.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/system/interrupt.hpp"
#include "core/util/text.hpp"
#include "reporting/forge/payloads.hpp"

namespace benchgate {
namespace {

constexpr int most_pages = 1000;

// GitHub allows 500 writes an hour, which is 3,600 of the usual intervals. Some are left for a restart, which
// forgets them.
constexpr std::size_t most_writes = 450;
constexpr int intervals_in_window = 3600;

std::string next_page(const HttpReply& reply) {
  const std::string links = reply.header("link");
  const auto end = links.find(R"(>; rel="next")");
  const auto start = links.rfind('<', end);
  return end == std::string::npos || start == std::string::npos ? ""
                                                                : links.substr(start + 1, end - start - 1);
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

std::size_t ForgeConnection::count_recent_writes() {
  while (!writes_.empty() && Clock::now() - writes_.front() >= intervals_in_window * access_.write_interval)
    writes_.pop_front();
  return writes_.size();
}

bool ForgeConnection::has_writes_to_spare() {
  const std::scoped_lock own_turn(turn_);
  return count_recent_writes() < most_writes / 2;
}

HttpReply ForgeConnection::send(HttpCall call, const std::string& token) {
  if (const Seconds left = silent_until_.load() - Clock::now(); left > Seconds(0))
    throw ForgeError("the forge's rate limit has not lifted yet", 429, left);
  if (call.method != "GET") {
    if (count_recent_writes() >= most_writes) {
      throw ForgeError("the forge's hourly allowance of writes is used up", 429,
                       writes_.front() + intervals_in_window * access_.write_interval - Clock::now());
    }
    if (!writes_.empty())
      sleep_unless_interrupted(std::chrono::ceil<std::chrono::milliseconds>(
          writes_.back() + access_.write_interval - Clock::now()));
    writes_.push_back(Clock::now());
  }
  return send_at_once(std::move(call), token);
}

HttpReply ForgeConnection::send_at_once(HttpCall call, const std::string& token) {
  call.headers = {"Authorization: Bearer " + token, "Accept: application/vnd.github+json",
                  "X-GitHub-Api-Version: 2022-11-28", "Content-Type: application/json"};
  HttpReply reply = send_http(call);
  latest_time_ = reply.date().value_or(std::time(nullptr));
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
  return parse_json(
      send_at_once({.url = fmt::format("{}/repos/{}/installation", access_.api_url, repository)},
                   access_.app_token())
          .body);
}

std::string ForgeConnection::token_for(const std::string& repository) {
  if (!access_.is_app()) return access_.token;
  const std::scoped_lock own_turn(tokens_turn_);
  InstallationToken& held = tokens_[repository];
  // It lasts an hour, and a fetch that starts with it may take half of one. In a pause, it is used for
  // longer.
  const std::chrono::minutes life(Clock::now() < silent_until_.load() ? 55 : 25);
  if (!held.token.empty() && Clock::now() < held.made_at + life) return held.token;

  const std::string url = fmt::format("{}/app/installations/{}/access_tokens", access_.api_url,
                                      id_member(installation(repository), "id"));
  held = {
      text_member(
          parse_json(send_at_once({.method = "POST", .url = url, .body = "{}"}, access_.app_token()).body),
          "token"),
      Clock::now()};
  return held.token;
}

HttpReply ForgeConnection::request_url(const std::string& method, const std::string& repository,
                                       const std::string& url, const std::string& body) {
  const std::scoped_lock own_turn(turn_);
  try {
    return send({.method = method, .url = url, .body = body}, token_for(repository));
  } catch (const ForgeError& error) {
    const std::scoped_lock tokens_turn(tokens_turn_);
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
                               const std::function<void(const Json&)>& visit, std::size_t enough) {
  HttpReply reply = request("GET", repository, path);
  std::size_t visited = 0;
  for (int page = 1;; ++page) {
    for (const Json& item : parse_json(reply.body)) {
      visit(item);
      ++visited;
    }
    const std::string url = next_page(reply);
    if (url.empty() || visited >= enough) return;
    if (origin_of(url) != origin_of(access_.api_url) || page == most_pages)
      throw std::runtime_error("the forge's list continues at " + printable(url) + ", which is not followed");
    reply = request_url("GET", repository, url, "");
  }
}

}  // namespace benchgate
