#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>

#include "forge/http_client.hpp"
#include "model/json.hpp"
#include "model/units.hpp"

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
  /// Either a token, or an App's id and key.
  std::string token;
  std::string app_id;
  std::string private_key;
  /// The least time between two writes.
  Seconds write_interval{0};
  /// The first wait after a failure; later ones double.
  Seconds retry_delay{1};

  bool is_app() const { return !app_id.empty(); }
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

  /// Visits the items of every page of a list.
  void for_each(const std::string& repository, const std::string& path,
                const std::function<void(const Json&)>& visit);

  /// The token's user. Empty for an App, a workflow, or a token that may not ask.
  std::string own_login();

  /// The App's installation on that repository.
  Json installation(const std::string& repository);

  /// Good for some minutes, and for git too.
  std::string token_for(const std::string& repository);

 private:
  using Clock = std::chrono::steady_clock;

  struct InstallationToken {
    std::string token;
    Clock::time_point renew_at;
  };

  HttpReply request_url(const std::string& method, const std::string& repository, const std::string& url,
                        const std::string& body);
  HttpReply send(HttpCall call, const std::string& token);
  std::optional<Seconds> requested_pause(const HttpReply& reply);
  std::string app_token() const;

  ForgeAccess access_;
  std::recursive_mutex turn_;
  std::map<std::string, InstallationToken> tokens_;
  std::optional<std::string> login_;
  Clock::time_point silent_until_;
  Clock::time_point last_write_;
  int limits_in_a_row_ = 0;
};

}  // namespace benchgate
