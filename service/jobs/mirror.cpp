#include "jobs/mirror.hpp"

#include <fmt/core.h>

#include "forge/http_client.hpp"
#include "model/text.hpp"
#include "system/crypto.hpp"
#include "system/interrupt.hpp"

namespace benchgate {
namespace {

Environment credentials_for(const Settings& settings, const std::string& url) {
  if (!settings.forge || origin_of(url) != origin_of(settings.forge->web_url)) return {};
  return {
      {"GIT_CONFIG_COUNT", "1"},
      {"GIT_CONFIG_KEY_0", fmt::format("http.{}/.extraHeader", origin_of(url))},
      {"GIT_CONFIG_VALUE_0", "Authorization: Basic " + base64("x-access-token:" + settings.forge->token)}};
}

}  // namespace

Mirror::Mirror(const Settings& settings, const RepositorySettings& repository)
    : url_(repository.clone_url),
      git_(settings.data_folder / "mirrors" / (lower_case(repository.name) + ".git")),
      fetcher_(git_.folder(), credentials_for(settings, url_)) {
  fs::create_directories(git_.folder());
  git_.run({"init", "--quiet", "--bare"});
}

void Mirror::fetch(const std::string& refspec) const {
  // A forge that is away for a moment should not fail a pull request.
  constexpr auto longest_pause = std::chrono::seconds(8);
  for (std::chrono::seconds pause(1);; pause *= 2) {
    try {
      fetcher_.run({"fetch", "--quiet", "--prune", "--no-tags", "--update-shallow", "--", url_, refspec});
      return;
    } catch (const std::runtime_error&) {
      if (pause > longest_pause) throw;
    }
    sleep_unless_interrupted(pause);
  }
}

void Mirror::fetch_branches() const {
  fetch("+refs/heads/*:refs/heads/*");
}

void Mirror::fetch_pull_request(std::int64_t number) const {
  fetch(fmt::format("+refs/pull/{0}/head:refs/pull/{0}/head", number));
}

std::string Mirror::tip_of(const std::string& branch) const {
  // Looked up in a list, so that a name is never read as a revision expression.
  for (const Branch& candidate : git_.branches()) {
    if (candidate.name == branch) return candidate.commit;
  }
  throw std::runtime_error(fmt::format("the branch {} does not exist", printable(branch)));
}

}  // namespace benchgate
