#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"
#include "core/system/interrupt.hpp"
#include "core/util/text.hpp"
#include "core/util/units.hpp"
#include "reporting/forge/http_client.hpp"
#include "reporting/history/archive.hpp"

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
  /// A busy server says when to come back. Sending a run again is safe.
  static HttpReply send_patiently(const HttpCall& call) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(10);
    while (true) {
      HttpReply reply = send_http(call);
      const auto wait = reply.status == 429 || reply.status == 503 ? parse_number(reply.header("retry-after"))
                                                                   : std::nullopt;
      if (!wait || std::chrono::steady_clock::now() + Seconds(*wait) > deadline) return reply;
      sleep_unless_interrupted(std::chrono::ceil<std::chrono::milliseconds>(Seconds(std::max(*wait, 1.0))));
    }
  }

  Json ask(const std::string& method, const std::string& path, std::string body) const {
    // A large run waits for those ahead of it.
    constexpr long timeout_seconds = 600;
    const HttpReply reply =
        send_patiently({method,
                        api_ + path,
                        {"Authorization: Bearer " + token_, "Content-Type: application/json"},
                        std::move(body),
                        timeout_seconds});
    const Json answer = parse_json_or_null(reply.body);
    if (reply.status / 100 == 2 && answer.is_object()) return answer;
    const std::string cause = text_member(answer, "error");
    const std::string message = fmt::format("{}{} answered {}: {}", api_, path, reply.status,
                                            cause.empty() ? "is this a benchgate server?" : printable(cause));
    if (reply.status / 100 == 5 || reply.status == 429) throw std::runtime_error(message);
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
