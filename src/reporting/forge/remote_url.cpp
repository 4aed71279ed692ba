#include "reporting/forge/remote_url.hpp"

#include <memory>

#include <curl/curl.h>

#include "core/util/text.hpp"

namespace benchgate {

std::optional<RemoteUrl> parse_remote(const std::string& url) {
  // As git sees it, anything with a colon before its first slash is remote.
  const std::size_t colon = url.find(':');
  if (colon == std::string::npos || colon > url.find('/')) return std::nullopt;
  const std::string whole = url.substr(colon).starts_with("://")
                                ? url
                                : "ssh://" + url.substr(0, colon) + '/' + url.substr(colon + 1);
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, whole.c_str(), CURLU_NON_SUPPORT_SCHEME | CURLU_PATH_AS_IS) !=
      CURLUE_OK)
    return std::nullopt;
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, 0);
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
    return std::string(text != nullptr ? text : "");
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  RemoteUrl remote{.host = lower_case(part(CURLUPART_HOST)),
                   .path = part(CURLUPART_PATH),
                   .is_web = scheme == "http" || scheme == "https",
                   .credentials = part(CURLUPART_USER)};
  if (const std::string password = part(CURLUPART_PASSWORD); !password.empty())
    remote.credentials += ':' + password;
  if (remote.host.empty() || scheme == "file") return std::nullopt;
  if (remote.host == "ssh.github.com") remote.host = "github.com";
  const std::string port = remote.is_web ? part(CURLUPART_PORT) : "";
  remote.site = (remote.is_web ? scheme : "https") + "://" + remote.host + (port.empty() ? "" : ':' + port);
  remote.path.erase(0, remote.path.find_first_not_of('/'));
  while (remote.path.ends_with('/')) remote.path.pop_back();
  return remote;
}

std::string without_credentials(std::string text, const std::string& url) {
  const std::size_t end = url.rfind('@');
  if (end == std::string::npos || url.find(':') > end) return text;
  const auto remote = parse_remote(url);
  if (remote && !remote->credentials.empty())
    return replace_all(std::move(text), remote->credentials + '@', "");
  // An unescaped password can make the URL invalid, and is a secret all the same.
  return replace_all(std::move(text), url.substr(0, end + 1), "");
}

std::string site_of_api(const std::string& api_url) {
  const auto api_path = api_url.rfind("/api/v");
  return api_path != std::string::npos ? api_url.substr(0, api_path) : replace_all(api_url, "://api.", "://");
}

std::string api_of_site(const std::string& site) {
  const bool is_hosted = site.ends_with("://github.com") || site.ends_with(".ghe.com");
  return is_hosted ? "https://api." + site.substr(site.find("://") + 3) : site + "/api/v3";
}

}  // namespace benchgate
