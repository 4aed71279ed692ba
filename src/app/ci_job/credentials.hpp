#pragma once

#include <optional>

#include "core/system/git.hpp"
#include "reporting/forge/connection.hpp"

namespace benchgate {

/// The job's secrets that benchgate uses itself.
struct Credentials {
  std::optional<ForgeAccess> forge;
  /// For --server.
  std::optional<std::string> server_token;
};

Credentials read_credentials(const std::optional<Git>& checkout);

}  // namespace benchgate
