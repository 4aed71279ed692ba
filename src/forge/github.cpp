#include "forge/github.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/json.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

constexpr std::size_t longest_description = 140;
constexpr int most_pages = 1000;

std::optional<std::chrono::seconds> requested_pause(const HttpReply& reply) {
  auto seconds = parse_number(reply.header("retry-after"));
  if (!seconds && reply.header("x-ratelimit-remaining") == "0") {
    seconds = parse_number(reply.header("x-ratelimit-reset")).value_or(0) - double(std::time(nullptr));
  }
  if (!seconds && reply.status == 429) seconds = 60;
  if (!seconds) return std::nullopt;
  return std::chrono::seconds(static_cast<std::int64_t>(std::clamp(*seconds, 1.0, 3600.0)));
}

std::string next_page(const HttpReply& reply) {
  const std::string links = reply.header("link");
  const auto end = links.find(R"(>; rel="next")");
  const auto start = links.rfind('<', end);
  return end == std::string::npos || start == std::string::npos ? ""
                                                                : links.substr(start + 1, end - start - 1);
}

}  // namespace

ForgeError::ForgeError(const std::string& message, const HttpReply& reply)
    : std::runtime_error(message), status(reply.status), retry_after(requested_pause(reply)) {}

HttpReply GitHub::request(const std::string& method, const std::string& url, const std::string& body) const {
  HttpReply reply = send_http({method,
                               url,
                               {"Authorization: Bearer " + token_, "Accept: application/vnd.github+json",
                                "X-GitHub-Api-Version: 2022-11-28", "Content-Type: application/json"},
                               body});
  if (reply.status / 100 == 2) return reply;
  throw ForgeError(
      fmt::format("{} {} answered {}: {}", method, url, reply.status, printable(abbreviate(reply.body, 300))),
      reply);
}

std::optional<std::int64_t> GitHub::find_comment(std::string url, const std::string& marker) const {
  for (int page = 0; !url.empty(); ++page) {
    if (origin_of(url) != origin_of(api_url_) || page == most_pages) {
      throw std::runtime_error("the forge's list of comments continues at " + printable(url) +
                               ", which is not followed");
    }
    const HttpReply reply = request("GET", url);
    for (const Json& comment : parse_json(reply.body)) {
      if (text_member(comment, "body").starts_with(marker)) return comment.at("id").get<std::int64_t>();
    }
    url = next_page(reply);
  }
  return std::nullopt;
}

void GitHub::put_comment(const CommentThread& thread, const std::string& marker, const std::string& text,
                         bool may_add) const {
  const bool on_commit = thread.pull_request == 0;
  const std::string root =
      fmt::format("{}/repos/{}{}", api_url_, thread.repository, on_commit ? "" : "/issues");
  const std::string comments = on_commit ? fmt::format("{}/commits/{}/comments", root, thread.commit)
                                         : fmt::format("{}/{}/comments", root, thread.pull_request);
  const std::string body = dump_json({{"body", marker + '\n' + text}});
  if (const auto id = find_comment(comments + "?per_page=100", marker)) {
    request("PATCH", fmt::format("{}/comments/{}", root, *id), body);
  } else if (may_add) {
    request("POST", comments, body);
  }
}

void GitHub::set_status(const std::string& repository, const std::string& commit,
                        const CommitStatus& status) const {
  request("POST", fmt::format("{}/repos/{}/statuses/{}", api_url_, repository, commit),
          dump_json({{"state", name_of(status.state)},
                     {"context", "benchgate"},
                     {"description", abbreviate(status.description, longest_description)}}));
}

}  // namespace benchgate
