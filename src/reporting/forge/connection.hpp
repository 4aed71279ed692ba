#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>

#include "core/util/json.hpp"
#include "core/util/units.hpp"
#include "reporting/forge/http_client.hpp"

namespace benchgate {

/// The forge refused a request, or has asked not to be sent any for now.
class ForgeError : public std::runtime_error {
 public:
  ForgeError(const std::string& message, long code, std::optional<Seconds> pause)
      : std::runtime_error(message), status(code), retry_after(pause) {}

  /// The request itself is at fault, as for a pull request that is locked or gone.
  bool is_permanent() const {
    return !retry_after && (status == 403 || status == 404 || status == 410 || status == 422);
  }

  long status;
  std::optional<Seconds> retry_after;
};

struct ForgeAccess {
  std::string api_url;
  /// Either a token, or what signs an App's short-lived ones.
  std::string token;
  std::function<std::string()> app_token;
  /// The least time between two writes.
  Seconds write_interval{0};
  /// The first wait after a failure; later ones double.
  Seconds retry_delay{1};

  /// Where the forge serves repositories. Only clone URLs there get the token.
  std::string web_url;

  bool is_app() const { return bool(app_token); }
  bool is_gitea() const { return api_url.ends_with("/api/v1"); }
  Seconds back_off(int failures) const;
};

/// Authenticates requests, and sends them one at a time within the rate limits. Threads may share it.
/// A request throws ForgeError when it is refused, and std::runtime_error when no reply comes.
class ForgeConnection {
 public:
  explicit ForgeConnection(ForgeAccess access) : access_(std::move(access)) {}

  const ForgeAccess& access() const { return access_; }

  /// `path` lies below /repos/OWNER/NAME.
  HttpReply request(const std::string& method, const std::string& repository, const std::string& path,
                    const std::string& body = "");

  /// Visits the items of every page of a list, or stops with the page that reaches `enough` of them.
  void for_each(const std::string& repository, const std::string& path,
                const std::function<void(const Json&)>& visit, std::size_t enough = SIZE_MAX);

  /// Whether so few writes were made lately that verdicts would not suffer from more.
  bool has_writes_to_spare();

  /// The forge's clock in its latest reply, in seconds since 1970; zero before the first.
  std::int64_t latest_time() const { return latest_time_; }

  /// The token's user. Empty for an App, a workflow, or a token that may not ask.
  std::string own_login();

  /// The App's installation on that repository.
  Json installation(const std::string& repository);

  /// Good for some minutes, and for git too. No pause or other request holds it up.
  std::string token_for(const std::string& repository);

 private:
  using Clock = std::chrono::steady_clock;

  struct InstallationToken {
    std::string token;
    Clock::time_point made_at;
  };

  HttpReply request_url(const std::string& method, const std::string& repository, const std::string& url,
                        const std::string& body);
  HttpReply send(HttpCall call, const std::string& token);
  std::optional<Seconds> requested_pause(const HttpReply& reply);
  HttpReply send_at_once(HttpCall call, const std::string& token);
  std::size_t count_recent_writes();

  ForgeAccess access_;
  std::recursive_mutex turn_;
  std::mutex tokens_turn_;
  std::map<std::string, InstallationToken> tokens_;
  std::optional<std::string> login_;
  std::atomic<Clock::time_point> silent_until_;
  /// Oldest first.
  std::deque<Clock::time_point> writes_;
  std::atomic<int> limits_in_a_row_ = 0;
  std::atomic<std::int64_t> latest_time_ = 0;
};

}  // namespace benchgate
