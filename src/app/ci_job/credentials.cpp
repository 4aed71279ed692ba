#include "app/ci_job/credentials.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <sys/prctl.h>
#include <unistd.h>

#include "core/system/files.hpp"
#include "core/util/text.hpp"
#include "reporting/forge/access.hpp"

namespace benchgate {

Credentials read_credentials() {
  const auto server_token = environment_variable("BENCHGATE_TOKEN");
  return {access_from_environment(),
          server_token ? std::optional(std::string(trim(*server_token))) : std::nullopt};
}

Credentials take_credentials() {
  constexpr std::array token_names{"GITHUB_TOKEN",
                                   "GH_TOKEN",
                                   "GITEA_TOKEN",
                                   "BENCHGATE_TOKEN",
                                   "ACTIONS_RUNTIME_TOKEN",
                                   "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
                                   "CI_JOB_TOKEN",
                                   "BUILDKITE_AGENT_ACCESS_TOKEN",
                                   "BUILDKITE_AGENT_JOB_API_TOKEN"};
  // A shorter one would be found by chance in other variables.
  constexpr std::size_t shortest_token = 8;
  Credentials credentials = read_credentials();
  std::vector<std::string> tokens;
  for (const char* name : token_names) {
    const auto token = environment_variable(name);
    if (!token) continue;
    credentials.variables[name] = *token;
    if (trim(*token).size() >= shortest_token) tokens.emplace_back(trim(*token));
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::size_t sign = text.find('=');
    if (std::ranges::any_of(
            tokens, [&](const std::string& token) { return text.find(token, sign) != std::string::npos; }))
      credentials.variables[text.substr(0, sign)] = text.substr(sign + 1);
  }
  for (const auto& [name, value] : credentials.variables) ::unsetenv(name.c_str());
  // Otherwise /proc would still show the first environment to the same user's processes.
  if (!credentials.variables.empty()) ::prctl(PR_SET_DUMPABLE, 0);
  return credentials;
}

}  // namespace benchgate
