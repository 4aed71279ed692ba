#include "app/ci_job/credentials.hpp"

#include "core/util/text.hpp"
#include "reporting/forge/access.hpp"

namespace benchgate {

Credentials read_credentials(const std::optional<Git>& checkout) {
  const auto server_token = environment_variable("BENCHGATE_TOKEN");
  return {access_from_environment(checkout ? checkout->origin_url().value_or("") : ""),
          server_token ? std::optional(std::string(trim(*server_token))) : std::nullopt};
}

}  // namespace benchgate
