#include "reporting/forge/access.hpp"

#include <fmt/format.h>

#include "core/system/files.hpp"

namespace benchgate {

std::optional<ForgeAccess> access_from_environment() {
  const auto token = environment_variable("GITHUB_TOKEN");
  if (!token) return std::nullopt;
  return ForgeAccess{environment_variable("GITHUB_API_URL").value_or("https://api.github.com"), *token};
}

void check_access(const ForgeAccess& access, const std::string& repository) {
  std::vector<std::string> missing;
  try {
    missing = GitHub(access).missing_permissions(repository);
  } catch (const ForgeError& error) {
    throw std::runtime_error(fmt::format(
        "{}; check the name, and that the {}", error.what(),
        access.is_app() ? "App is installed there, with this id and key" : "token is valid, and covers it"));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{}; check the API's address, and the network or proxy", error.what()));
  }
  if (missing.empty()) return;
  throw std::runtime_error(
      fmt::format("grant the {}: {}", access.is_app() ? "App" : "token", fmt::join(missing, ", ")));
}

}  // namespace benchgate
