#include "reporting/forge/access.hpp"

#include <fmt/format.h>

#include "core/system/files.hpp"
#include "reporting/forge/remote_url.hpp"

namespace benchgate {

std::optional<ForgeAccess> access_from_environment(const std::string& remote_url) {
  const auto token = environment_variable("GITHUB_TOKEN");
  if (!token) return std::nullopt;
  const auto api = environment_variable("GITHUB_API_URL");
  auto site = environment_variable("GITHUB_SERVER_URL");
  if (!site && api) site = site_of_api(*api);
  const auto remote = parse_remote(environment_variable("BUILDKITE_REPO").value_or(remote_url));
  if (!site && remote) site = remote->site;
  if (!site) return std::nullopt;
  return ForgeAccess{.api_url = api ? *api : api_of_site(*site), .token = *token, .web_url = *site};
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
