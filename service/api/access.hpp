#pragma once

#include <optional>

#include "http/message.hpp"
#include "reporting/store/repositories.hpp"
#include "reporting/store/tokens.hpp"
#include "settings/settings.hpp"

namespace benchgate::api {

/// What a request may do. Only its token counts, never where it came from: a proxy makes everyone local.
class Access {
 public:
  /// Throws a Refusal for a token that is unknown or revoked.
  Access(const http::Request& request, const Settings& settings, const store::Database& database);

  bool can_read(const store::Repository& repository) const;

  /// Throws a Refusal, which is the same for a private repository as for one that does not exist.
  void require(const std::optional<store::Repository>& repository, store::Scope scope) const;

  /// Whether anybody may read it.
  bool is_public(const store::Repository& repository) const;

  bool is_signed_in() const { return !signed_in_.empty(); }

  /// Answers with the cookie that stands for the request's token from now on.
  http::Response sign_in(const http::Request& request) const;
  http::Response sign_out() const;

 private:
  const Settings& settings_;
  std::optional<store::Token> token_;
  /// Those that the cookies' tokens are for. A cookie never allows writing, so no other site can misuse one.
  std::vector<store::Id> signed_in_;
  std::string kept_cookie_;
  /// A feed reader can send only a name and a password.
  bool is_for_feed_;
};

}  // namespace benchgate::api
