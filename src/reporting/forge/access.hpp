#pragma once

#include <optional>
#include <string>

#include "reporting/forge/github.hpp"

namespace benchgate {

/// $GITHUB_TOKEN, for the forge that the CI system names, or else for the one that has `remote_url`. Nothing
/// without a token, or without a forge.
std::optional<ForgeAccess> access_from_environment(const std::string& remote_url);

/// Throws std::runtime_error, with the fix, unless benchgate may publish its reports to the repository.
void check_access(const ForgeAccess& access, const std::string& repository);

}  // namespace benchgate
