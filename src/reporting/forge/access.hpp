#pragma once

#include <optional>
#include <string>

#include "reporting/forge/github.hpp"

namespace benchgate {

/// From $GITHUB_TOKEN and $GITHUB_API_URL, as a workflow sets them. Nothing without a token.
std::optional<ForgeAccess> access_from_environment();

/// Throws std::runtime_error, with the fix, unless benchgate may publish its reports to the repository.
void check_access(const ForgeAccess& access, const std::string& repository);

}  // namespace benchgate
