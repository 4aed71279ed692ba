#include <algorithm>

#include <fmt/core.h>

#include "core/config/toml_table.hpp"
#include "core/model/repository_name.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "reporting/forge/remote_url.hpp"
#include "settings/app_token.hpp"
#include "settings/settings.hpp"

namespace benchgate {
namespace {

/// Turns a value's complaint into one that names its line.
template <typename Read>
auto at_key(const TomlTable& table, std::string_view key, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    table.fail(key, error.what());
  }
}

template <typename T>
bool has_repeats(std::vector<T> items) {
  std::ranges::sort(items);
  return std::ranges::adjacent_find(items) != items.end();
}

class ServerToml {
 public:
  explicit ServerToml(const fs::path& file)
      : root_(TomlTable::parse(read_file(file, limits::config_file_bytes), file.string())),
        base_(fs::absolute(file).parent_path()),
        settings_{.secret_paths = {fs::absolute(file)}} {}

  Settings read() && {
    root_.allow_keys({"listen", "public_url", "prune_after", "data_dir", "job_timeout", "disk_budget",
                      "github", "sandbox", "repository", "testbed"});
    settings_.data_folder = path_of(root_.required_text("data_dir", "/var/lib/benchgate"));
    settings_.database = settings_.data_folder / database_name;
    settings_.secret_paths.push_back(settings_.data_folder);
    settings_.job_timeout = root_.duration("job_timeout").value_or(settings_.job_timeout);
    settings_.prune_after = root_.duration("prune_after");
    if (const auto url = root_.text("public_url")) read_public_url(*url);
    if (const auto size = root_.text("disk_budget"))
      settings_.disk_budget = at_key(root_, "disk_budget", [&] { return parse_size(*size); });
    if (const auto listen = root_.text("listen"))
      settings_.listen = at_key(root_, "listen", [&] { return http::parse_address(*listen); });

    const auto github = root_.table("github");
    if (!github) root_.fail("github", "a [github] table is required, with token_file or app_id");
    read_forge(*github);
    settings_.sandbox = SandboxMode::required;
    if (const auto sandbox = root_.table("sandbox")) read_sandbox(*sandbox);

    for (const TomlTable& table : root_.tables("testbed")) read_testbed(table);
    if (settings_.testbeds.empty()) settings_.testbeds.push_back({host_name()});
    for (const TomlTable& table : root_.tables("repository")) read_repository(table);
    if (settings_.repositories.empty())
      root_.fail("repository", R"(add a [[repository]] with name = "OWNER/NAME")");
    return std::move(settings_);
  }

 private:
  fs::path path_of(const std::string& text) const { return (base_ / text).lexically_normal(); }

  std::string read_secret(const TomlTable& table, std::string_view key, std::string_view example) {
    const fs::path path = path_of(table.required_text(key, example));
    settings_.secret_paths.push_back(path);
    std::string secret = at_key(table, key, [&] { return read_file(path, limits::config_file_bytes); });
    return std::string(trim(secret.starts_with("\xEF\xBB\xBF") ? secret.erase(0, 3) : secret));
  }

  std::string read_secret_line(const TomlTable& table, std::string_view key, std::string_view example) {
    std::string secret = read_secret(table, key, example);
    if (secret.empty() || printable(secret) != secret)
      table.fail(key, fmt::format("{} must hold one line of text", settings_.secret_paths.back()));
    return secret;
  }

  void read_credentials(const TomlTable& table, ForgeAccess& access) {
    const auto app_id = table.integer("app_id", 1, INT32_MAX);
    if (!app_id && !table.text("private_key_file")) {
      access.token = read_secret_line(table, "token_file", "/etc/benchgate/token");
      return;
    }
    if (table.text("token_file"))
      table.fail("token_file", "give either token_file, or app_id and private_key_file");
    if (!app_id) table.fail("private_key_file", "app_id is required too, as in app_id = 123456");
    access.app_token = [id = std::to_string(*app_id),
                        key = read_secret(table, "private_key_file", "/etc/benchgate/app.pem")] {
      return sign_app_token(id, key);
    };
    at_key(table, "private_key_file", access.app_token);
  }

  void read_forge(const TomlTable& table) {
    table.allow_keys({"api_url", "token_file", "app_id", "private_key_file", "webhook_secret_file",
                      "poll_interval", "write_interval", "retry_delay"});
    ForgeSettings& forge = settings_.forge.emplace();
    std::string& url = forge.access.api_url = table.text("api_url").value_or("https://api.github.com");
    while (url.ends_with('/')) url.pop_back();
    if (origin_of(url).empty() || url.find('@') != std::string::npos)
      table.fail("api_url", R"(api_url must be a URL without a password, such as "https://HOST/api/v3")");
    forge.access.web_url = site_of_api(url);
    read_credentials(table, forge.access);
    if (table.text("webhook_secret_file"))
      forge.webhook_secret = read_secret_line(table, "webhook_secret_file", "/etc/benchgate/secret");
    forge.poll_interval =
        table.duration("poll_interval").value_or(std::chrono::minutes(forge.webhook_secret.empty() ? 1 : 5));
    forge.access.write_interval = table.duration("write_interval").value_or(Seconds(1));
    forge.access.retry_delay = table.duration("retry_delay").value_or(Seconds(1));
  }

  void read_public_url(std::string url) {
    while (url.ends_with('/')) url.pop_back();
    if (origin_of(url).empty() || url.find_first_of("?#@()<> ") != std::string::npos)
      root_.fail("public_url", R"(public_url must be a plain URL, such as "https://ci.example.com/bench")");
    settings_.public_url = url;
  }

  void read_sandbox(const TomlTable& table) {
    table.allow_keys({"mode", "fork_network"});
    if (table.text("mode") != "preferred")
      settings_.sandbox = table.choice<SandboxMode>("mode").value_or(settings_.sandbox);
    settings_.fork_network = table.flag("fork_network").value_or(settings_.fork_network);
  }

  static SlurmSettings read_slurm(const TomlTable& table) {
    table.allow_keys({"partition", "gres", "options", "max_jobs", "max_wait"});
    SlurmSettings slurm{table.text("partition").value_or(""), table.text("gres").value_or("gpu:1"),
                        table.texts("options").value_or(std::vector<std::string>{})};
    slurm.max_jobs = table.integer("max_jobs", 1, 64).value_or(slurm.max_jobs);
    slurm.max_wait = table.duration("max_wait").value_or(slurm.max_wait);
    if (!std::ranges::all_of(slurm.options,
                             [](const std::string& option) { return option.starts_with("--"); }))
      table.fail("options", R"(each is a long option of sbatch, such as "--account=ci")");
    return slurm;
  }

  void read_testbed(const TomlTable& table) {
    table.allow_keys({"name", "gpus", "vendor", "env", "mounts", "slurm"});
    TestbedSettings testbed{table.required_text("name", "h100"),
                            table.indices("gpus").value_or(std::vector<int>{}),
                            table.choice<Vendor>("vendor"), table.text_table("env")};
    if (std::ranges::count(settings_.testbeds, testbed.name, &TestbedSettings::name) > 0)
      table.fail("name", printable(testbed.name) + " is listed twice");
    if (has_repeats(testbed.gpus)) table.fail("gpus", "a GPU is listed twice");
    if (const auto slurm = table.table("slurm")) testbed.slurm = read_slurm(*slurm);
    if (testbed.slurm && !testbed.gpus.empty())
      table.fail("gpus", "Slurm chooses the GPU; give gpus or slurm");
    for (const std::string& mount : table.texts("mounts").value_or(std::vector<std::string>{})) {
      const fs::path path = path_of(mount);
      if (path == "/")
        table.fail("mounts", "that would show everything; list the folders that the build needs");
      if (!testbed.slurm && !fs::exists(path))
        table.fail("mounts", printable(path.string()) + " does not exist");
      testbed.mounts.push_back(path);
    }
    settings_.testbeds.push_back(std::move(testbed));
  }

  std::vector<std::string> chosen_testbeds(const TomlTable& table) const {
    std::vector<std::string_view> known(settings_.testbeds.size());
    std::ranges::transform(settings_.testbeds, known.begin(), &TestbedSettings::name);
    auto chosen = table.texts("testbeds").value_or(std::vector<std::string>(known.begin(), known.end()));
    if (chosen.empty() || has_repeats(chosen)) table.fail("testbeds", "name one or more testbeds, each once");
    for (const std::string& name : chosen) {
      if (std::ranges::count(known, name) == 0)
        table.fail("testbeds", unknown_choice("testbed", name, known));
    }
    return chosen;
  }

  void read_repository(const TomlTable& table) {
    table.allow_keys({"name", "clone_url", "public", "run_drafts", "submodule_urls", "testbeds"});
    const std::string name = table.required_text("name", "acme/kernels");
    if (!is_repository_name(name)) table.fail("name", R"(name must be OWNER/NAME, such as "acme/kernels")");
    if (settings_.find_repository(name) != nullptr) table.fail("name", name + " is listed twice");
    std::string url =
        table.text("clone_url").value_or(fmt::format("{}/{}.git", settings_.forge->access.web_url, name));
    // As git sees it, anything with a colon before its first slash is remote.
    if (url.find(':') >= url.find('/')) url = path_of(url);
    settings_.repositories.push_back(
        {name, url, table.flag("public").value_or(false), table.flag("run_drafts").value_or(false),
         table.texts("submodule_urls").value_or(std::vector<std::string>{}), chosen_testbeds(table)});
  }

  TomlTable root_;
  fs::path base_;
  Settings settings_;
};

}  // namespace

Settings settings_from_file(const fs::path& file) {
  return ServerToml(file).read();
}

}  // namespace benchgate
