#pragma once

#include <optional>
#include <string>

namespace benchgate {

/// Where a git remote is, whichever protocol reaches it.
struct RemoteUrl {
  /// As "https://host", with any port. For SSH, it is the host's usual web address.
  std::string site;
  std::string host;
  /// With no slash at either end.
  std::string path;
  bool is_web = false;
  /// "user" or "user:password", as it is written.
  std::string credentials;
};

/// Reads URLs, and git's "user@host:path". Nothing for a folder.
std::optional<RemoteUrl> parse_remote(const std::string& url);

/// The text, without the user and the password of `url` wherever it repeats them.
std::string without_credentials(std::string text, const std::string& url);

// GitHub's own API has a host to itself. Enterprise Server and Gitea put theirs below the site.
std::string site_of_api(const std::string& api_url);
std::string api_of_site(const std::string& site);

}  // namespace benchgate
