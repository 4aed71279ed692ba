#include "settings/settings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/toml_table.hpp"
#include "forge/http_client.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/repository_name.hpp"
#include "model/text.hpp"
#include "system/git.hpp"

namespace benchgate {
namespace {

constexpr const char* database_name = "benchgate.db";

std::string read_secret(const TomlTable& table, std::string_view key, std::string_view example,
                        const fs::path& base) {
  const fs::path path = base / table.required_text(key, example);
  std::string secret;
  try {
    secret = trim(read_file(path, limits::config_file_bytes));
  } catch (const InputError& error) {
    table.fail(key, error.what());
  }
  if (secret.starts_with("\xEF\xBB\xBF")) secret.erase(0, 3);
  if (secret.empty() || printable(secret) != secret) {
    table.fail(key, fmt::format("{} must hold one line of text", path.string()));
  }
  return secret;
}

ForgeSettings read_forge(const TomlTable& table, const fs::path& base) {
  table.allow_keys({"api_url", "token_file", "webhook_secret_file"});
  ForgeSettings forge{.api_url = table.text("api_url").value_or("https://api.github.com")};
  while (forge.api_url.ends_with('/')) forge.api_url.pop_back();
  if (origin_of(forge.api_url).empty())
    table.fail("api_url", R"(api_url must be a URL, such as "https://HOST/api/v3")");
  // GitHub's own API has a host to itself; Enterprise Server and Gitea put theirs below the site.
  const auto api_path = forge.api_url.rfind("/api/v");
  forge.web_url = api_path != std::string::npos ? forge.api_url.substr(0, api_path)
                                                : replace_all(forge.api_url, "://api.", "://");
  forge.token = read_secret(table, "token_file", "/etc/benchgate/token", base);
  forge.webhook_secret = read_secret(table, "webhook_secret_file", "/etc/benchgate/secret", base);
  return forge;
}

RepositorySettings read_repository(const TomlTable& table, const Settings& settings, const fs::path& base) {
  table.allow_keys({"name", "clone_url", "public"});
  const std::string name = table.required_text("name", "acme/kernels");
  if (!is_repository_name(name)) table.fail("name", R"(name must be OWNER/NAME, such as "acme/kernels")");
  if (settings.find_repository(name) != nullptr) table.fail("name", name + " is listed twice");
  std::string url = table.text("clone_url").value_or(fmt::format("{}/{}.git", settings.forge->web_url, name));
  // As git sees it, anything with a colon before its first slash is remote.
  if (url.find(':') >= url.find('/')) url = base / url;
  return {name, url, table.flag("public").value_or(false)};
}

TestbedSettings read_testbed_table(const TomlTable& table) {
  table.allow_keys({"name", "gpus", "env"});
  const auto gpus = table.indices("gpus").value_or(std::vector<int>{});
  return {table.required_text("name", "h100"), gpus.empty() ? std::nullopt : std::optional(gpus.front()),
          table.text_table("env")};
}

}  // namespace

const RepositorySettings* Settings::find_repository(const std::string& name) const {
  const auto found = std::ranges::find(repositories, lower_case(name),
                                       [](const RepositorySettings& one) { return lower_case(one.name); });
  return found == repositories.end() ? nullptr : &*found;
}

Settings settings_from_file(const fs::path& file) {
  const TomlTable root = TomlTable::parse(read_file(file, limits::config_file_bytes), file.string());
  root.allow_keys({"listen", "data_dir", "job_timeout", "github", "repository", "testbed"});
  const fs::path base = fs::absolute(file).parent_path();

  Settings settings{.data_folder = base / root.required_text("data_dir", "/var/lib/benchgate"),
                    .testbed = {host_name()}};
  settings.database = settings.data_folder / database_name;
  settings.job_timeout = root.duration("job_timeout").value_or(settings.job_timeout);
  if (const auto listen = root.text("listen")) {
    try {
      settings.listen = http::parse_address(*listen);
    } catch (const InputError& error) {
      root.fail("listen", error.what());
    }
  }

  const auto github = root.table("github");
  if (!github) root.fail("github", "a [github] table is required, with token_file and webhook_secret_file");
  settings.forge = read_forge(*github, base);

  for (const TomlTable& table : root.tables("repository"))
    settings.repositories.push_back(read_repository(table, settings, base));
  if (settings.repositories.empty())
    root.fail("repository", R"(add a [[repository]] with name = "OWNER/NAME")");

  const auto testbeds = root.tables("testbed");
  if (testbeds.size() > 1)
    testbeds[1].fail("name", "a server has one testbed; start another server for this one");
  if (!testbeds.empty()) settings.testbed = read_testbed_table(testbeds.front());
  return settings;
}

Settings settings_for_repository(const fs::path& path, const fs::path& data_folder) {
  const fs::path top = Git::containing(path).folder();
  const fs::path data = data_folder.empty()
                            ? user_folder("XDG_STATE_HOME", ".local/state") / folder_name_for(top)
                            : fs::absolute(data_folder);
  return {.data_folder = data,
          .database = data / database_name,
          .repositories = {{local_repository_name(top.filename()), top}},
          .testbed = {host_name()}};
}

Settings settings_for_database(const fs::path& file) {
  return {.database = file};
}

}  // namespace benchgate
