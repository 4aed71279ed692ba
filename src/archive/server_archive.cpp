#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "archive/archive.hpp"
#include "forge/http_client.hpp"
#include "model/json_fields.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

class ServerArchive : public Archive {
 public:
  ServerArchive(std::string api, std::string token) : api_(std::move(api)), token_(std::move(token)) {}

  History baseline(const BaselineQuery& query) override {
    return read_history_fields(ask("POST", "/baseline", query_to_json(query)));
  }

  void save(const Recording& recording) override { ask("POST", "/runs", recording_to_json(recording)); }

  std::optional<std::string> only_suite() override {
    const Json answer = ask("GET", "", "");
    const Json& suites = member(answer, "suites");
    return suites.size() == 1 ? std::optional(suites.front().get<std::string>()) : std::nullopt;
  }

 private:
  Json ask(const std::string& method, const std::string& path, const std::string& body) const {
    const HttpReply reply = send_http(
        {method, api_ + path, {"Authorization: Bearer " + token_, "Content-Type: application/json"}, body});
    const Json answer = Json::parse(reply.body, nullptr, false);
    if (reply.status / 100 == 2 && answer.is_object()) return answer;
    const std::string cause = text_member(answer, "error");
    const std::string message = fmt::format("{}{} answered {}: {}", api_, path, reply.status,
                                            cause.empty() ? "is this a benchgate server?" : printable(cause));
    if (reply.status / 100 == 5) throw std::runtime_error(message);
    throw InputError(message);
  }

  std::string api_;
  std::string token_;
};

}  // namespace

std::unique_ptr<Archive> open_server_archive(const std::string& url, const std::string& repository,
                                             const std::string& token) {
  if (origin_of(url).empty())
    throw InputError(printable(url) + " is not a web address, such as https://bench.example.com");
  return std::make_unique<ServerArchive>(
      fmt::format("{}{}api/v1/repositories/{}", url, url.ends_with('/') ? "" : "/", repository), token);
}

}  // namespace benchgate
