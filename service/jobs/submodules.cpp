#include "jobs/submodules.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/error.hpp"
#include "core/util/glob.hpp"
#include "core/util/text.hpp"
#include "reporting/forge/remote_url.hpp"

namespace benchgate {
namespace {

constexpr int deepest_submodule = 8;
constexpr std::size_t most_submodules = 1000;

std::map<std::string, std::string> urls_by_path(const Git& git, const std::string& commit) {
  if (!git.file_at(commit, ".gitmodules")) return {};
  std::map<std::string, std::string> values;
  for (const std::string& entry :
       split(git.run({"config", "-z", "--no-includes", "--list", "--blob", commit + ":.gitmodules"}), '\0')) {
    if (const auto end = entry.find('\n'); end != std::string::npos)
      values[entry.substr(0, end)] = entry.substr(end + 1);
  }
  std::map<std::string, std::string> urls;
  for (const auto& [key, path] : values) {
    const auto url =
        key.ends_with(".path") ? values.find(key.substr(0, key.size() - 4) + "url") : values.end();
    if (url != values.end()) urls[path] = url->second;
  }
  return urls;
}

std::string folder_of(std::string url) {
  while (url.ends_with('/')) url.pop_back();
  return url.substr(0, url.find_last_of("/:") + 1);
}

}  // namespace

std::string plain_submodule_url(std::string url, std::string parent_url, const std::string& web_url) {
  const std::string host = parse_remote(web_url).value_or(RemoteUrl{}).host;
  for (const std::string& ssh : {"git@" + host + ':', "ssh://git@" + host + '/'}) {
    if (!host.empty() && url.starts_with(ssh)) url = web_url + '/' + url.substr(ssh.size());
  }
  const bool is_relative = url.starts_with("../") || url.starts_with("./");
  if (!parent_url.ends_with('/')) parent_url += '/';
  while (url.starts_with("../") || url.starts_with("./")) {
    if (url.starts_with("../")) parent_url = folder_of(parent_url);
    url.erase(0, url.find('/') + 1);
  }
  while (url.ends_with('/')) url.pop_back();
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-._~+/:").find(char(c)) != std::string::npos;
  };
  const std::string_view after_user = std::string_view(url).substr(url.starts_with("git@")         ? 4
                                                                   : url.starts_with("ssh://git@") ? 10
                                                                                                   : 0);
  if (url.empty() || url.starts_with('-') || url.find("..") != std::string::npos ||
      url.find("::") != std::string::npos || !std::ranges::all_of(after_user, is_plain))
    return {};
  return is_relative ? parent_url + url : url;
}

Mirror Submodules::mirror_for(const Mirror& parent, const std::string& path, const std::string& written_url,
                              bool is_trusted) {
  if (!settings_.forge && fs::exists(fs::path(parent.url()) / path / ".git"))
    return top_.for_submodule(fs::path(parent.url()) / path, false);
  const std::string web_url = settings_.forge ? settings_.forge->access.web_url : "";
  const std::string url = plain_submodule_url(written_url, parent.url(), web_url);
  const std::string owner = repository_.name.substr(0, repository_.name.find('/'));
  const std::string home = lower_case(folder_of(url));
  const bool is_own =
      home == lower_case(web_url + '/' + owner + '/') || folder_of(url) == folder_of(repository_.clone_url);
  const bool is_listed = !settings_.forge || (!repository_.submodule_urls.empty() &&
                                              name_selected(repository_.submodule_urls, url));
  if (is_trusted) trusted_urls_.insert(url);
  const bool with_token = is_own && trusted_urls_.contains(url);
  // Without the token, a web address gives only what anybody can read. A path or SSH would give more.
  const bool is_public = is_own && !origin_of(url).empty() && url.find('@') == std::string::npos;
  if (url.empty() || !(with_token || is_public || is_listed)) {
    throw InputError(
        fmt::format("the submodule {} is at {}, which this server may not fetch; its operator can add that "
                    "to submodule_urls",
                    printable(path), printable(abbreviate(written_url, 200))));
  }
  return top_.for_submodule(url, with_token);
}

void Submodules::fetch_below(const Mirror& parent, const std::string& commit, bool is_trusted, int depth) {
  const auto urls = urls_by_path(parent.git(), commit);
  if (urls.empty()) return;
  for (const auto& [path, pinned] : parent.git().submodules_at(commit)) {
    if (!urls.contains(path)) continue;
    if (depth == deepest_submodule || sources_.size() == most_submodules)
      throw InputError(
          fmt::format("the limit is {} submodules, nested {} deep", most_submodules, deepest_submodule));
    const Mirror mirror = mirror_for(parent, path, urls.at(path), is_trusted);
    mirror.fetch_commit(pinned);
    mirror.fetch_large_files(pinned);
    if (sources_.emplace(pinned, mirror.git().folder()).second)
      fetch_below(mirror, pinned, is_trusted, depth + 1);
  }
}

void Submodules::fetch(const std::string& commit, bool is_trusted) {
  if (!commit.empty()) fetch_below(top_, commit, is_trusted, 0);
}

}  // namespace benchgate
