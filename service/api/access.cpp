#include "api/access.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/system/crypto.hpp"
#include "core/util/text.hpp"

namespace benchgate::api {
namespace {

constexpr std::string_view bearer = "bearer ";
constexpr std::string_view basic = "basic ";
constexpr std::string_view cookie_start = "benchgate=";
constexpr std::size_t most_cookie_tokens = 30;

/// One for each repository that the browser has signed in to, separated by dots.
std::vector<std::string> cookie_tokens(const http::Request& request) {
  for (const std::string& cookie : split(request.header("cookie"), ';')) {
    if (!trim(cookie).starts_with(cookie_start)) continue;
    auto tokens = split(trim(cookie).substr(cookie_start.size()), '.');
    tokens.resize(std::min(tokens.size(), most_cookie_tokens));
    return tokens;
  }
  return {};
}

http::Response with_cookie(const OrderedJson& fields, const std::string& value, const std::string& lifetime) {
  http::Response response = http::json_response(fields);
  // With no Path, it covers this API's folder, under whatever prefix.
  response.headers["Set-Cookie"] =
      fmt::format("{}{}; HttpOnly; SameSite=Strict; {}", cookie_start, value, lifetime);
  return response;
}

http::Refusal unauthorised(const std::string& message) {
  return {401, message, {{"WWW-Authenticate", "Bearer"}}};
}

}  // namespace

Access::Access(const http::Request& request, const Settings& settings, const store::Database& database)
    : settings_(settings),
      is_for_feed_(request.method == "GET" && request.path.back() == "regressions.atom") {
  for (const std::string& secret : cookie_tokens(request)) {
    const auto token = store::find_token(database, secret);
    if (!token) continue;
    signed_in_.push_back(token->repository_id);
    kept_cookie_ += '.' + secret;
  }
  const std::string header = request.header("authorization");
  if (is_for_feed_ && lower_case(header).starts_with(basic)) {
    const std::string login = from_base64(trim(std::string_view(header).substr(basic.size())));
    // A password that is no token may be a proxy's.
    token_ = store::find_token(database, login.substr(login.find(':') + 1));
  }
  // Other schemes belong to a proxy in front.
  if (!lower_case(header).starts_with(bearer)) return;
  token_ = store::find_token(database, std::string(trim(header.substr(bearer.size()))));
  if (!token_) throw unauthorised("this token is unknown or revoked");
}

bool Access::is_public(const store::Repository& repository) const {
  const RepositorySettings* listed = settings_.find_repository(repository.name);
  return !settings_.forge || (listed != nullptr && listed->is_public);
}

bool Access::can_read(const store::Repository& repository) const {
  return is_public(repository) || (token_ && token_->repository_id == repository.id) ||
         std::ranges::count(signed_in_, repository.id) > 0;
}

http::Response Access::sign_in(const http::Request& request) const {
  if (!token_) throw unauthorised("send the token as Authorization: Bearer TOKEN");
  const std::string secret(trim(request.header("authorization").substr(bearer.size())));
  const bool is_https =
      request.header("origin").starts_with("https:") || request.header("x-forwarded-proto") == "https";
  return with_cookie({{"repository", token_->repository}},
                     secret + replace_all(kept_cookie_, '.' + secret, ""),
                     is_https ? "Max-Age=7776000; Secure" : "Max-Age=7776000");
}

http::Response Access::sign_out() const {
  return with_cookie({{"signed_out", signed_in_.size()}}, "", "Max-Age=0");
}

void Access::require(const std::optional<store::Repository>& repository, store::Scope scope) const {
  const std::string how = "send Authorization: Bearer TOKEN, with one from benchgate-server token create";
  if (!repository || !can_read(*repository)) {
    if (settings_.forge && !token_ && is_for_feed_) {
      throw http::Refusal(401, "this feed needs a token as its password, with any name",
                          {{"WWW-Authenticate", R"(Basic realm="benchgate")"}});
    }
    if (settings_.forge && !token_) throw unauthorised("reading needs a token; " + how);
    throw http::Refusal(404, token_ ? "this token knows no such repository" : "no such repository");
  }
  if (scope == store::Scope::read) return;
  if (!token_) throw unauthorised("writing always needs a token; " + how + " --scope write");
  if (token_->scope != store::Scope::write || token_->repository_id != repository->id) {
    throw http::Refusal(403, "this token may not write to this repository");
  }
}

}  // namespace benchgate::api
