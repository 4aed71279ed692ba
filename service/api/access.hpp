#pragma once

#include <optional>

#include "http/message.hpp"
#include "settings/settings.hpp"
#include "store/repositories.hpp"
#include "store/tokens.hpp"

namespace benchgate::api {

/// What a request may do. Only its token counts, never where it came from: a proxy makes everyone local.
class Access {
 public:
  /// Throws a Refusal for a token that is unknown or revoked.
  Access(const http::Request& request, const Settings& settings, const store::Database& database);

  bool can_read(const store::Repository& repository) const;

  /// Throws a Refusal, which is the same for a private repository as for one that does not exist.
  void require(const std::optional<store::Repository>& repository, store::Scope scope) const;

 private:
  const Settings& settings_;
  std::optional<store::Token> token_;
};

}  // namespace benchgate::api
