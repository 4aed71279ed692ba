#pragma once

#include <optional>
#include <string>

#include "core/model/job.hpp"
#include "reporting/forge/connection.hpp"

namespace benchgate {

/// The job's secrets that benchgate uses itself.
struct Credentials {
  std::optional<ForgeAccess> forge;
  /// For --server.
  std::optional<std::string> server_token;
  /// Every variable that was taken, for the CI system's own tools.
  Environment variables;
};

Credentials read_credentials();

/// The same, and no child of this process inherits them any longer, nor any variable that holds a copy of
/// one.
Credentials take_credentials();

}  // namespace benchgate
