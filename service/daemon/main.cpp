#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "app/arguments/parse.hpp"
#include "core/system/program_main.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "daemon/doctor.hpp"
#include "daemon/serve.hpp"
#include "daemon/tokens.hpp"
#include "jobs/disk.hpp"
#include "reporting/store/damage.hpp"
#include "reporting/store/server_state.hpp"

namespace benchgate {
namespace {

struct Arguments {
  std::string config;
  std::string repo;
  std::string database;
  std::string listen;
  std::string data_folder;

  std::string token_repository;
  std::string token_scope = "read";
  std::string token_label;
  store::Id token_id = 0;

  std::string backup_file;
  std::string prune_age;
};

/// The server's own options may follow a command too.
CLI::App* add_command(CLI::App& parent, const std::string& name, const std::string& summary,
                      const std::string& example) {
  return parent.add_subcommand(name, summary)
      ->fallthrough()
      ->footer("Example:\n  benchgate-server --config server.toml " + example);
}

void define_server_options(CLI::App& app, Arguments& arguments) {
  auto* config = app.add_option("--config", arguments.config, "Serve the repositories of a server.toml")
                     ->type_name("FILE");
  auto* repo = app.add_option("--repo", arguments.repo, "Watch a git repository, with no forge")
                   ->type_name("PATH")
                   ->excludes(config);
  app.add_option("--database", arguments.database, "Only serve a database's results")
      ->type_name("FILE")
      ->excludes(config)
      ->excludes(repo);
  app.add_option("--listen", arguments.listen, "By default 127.0.0.1:8080; port 0 is any free one")
      ->type_name("HOST:PORT");
  app.add_option("--data-dir", arguments.data_folder, "By default under ~/.local/state/benchgate")
      ->type_name("FOLDER")
      ->needs(repo);
  app.footer(
      "Examples:\n  benchgate-server --repo .\n  benchgate-server --config /etc/benchgate/server.toml");
}

CLI::App* define_token_commands(CLI::App& app, Arguments& arguments) {
  CLI::App* token = add_command(app, "token", "Manage the API's tokens", "token list")->require_subcommand(1);
  CLI::App* create = add_command(*token, "create", "Make a token, and print it once",
                                 "token create acme/kernels --label dashboard");
  create->add_option("REPOSITORY", arguments.token_repository,
                     "OWNER/NAME; not needed when there is only one");
  create->add_option("--scope", arguments.token_scope, "read (the default) or write")
      ->check(CLI::IsMember({"read", "write"}).description(""))
      ->type_name("SCOPE");
  create->add_option("--label", arguments.token_label, "What it is for");
  add_command(*token, "list", "List the tokens, without their secrets", "token list");
  add_command(*token, "revoke", "Make a token useless", "token revoke 1")
      ->add_option("ID", arguments.token_id, "From token list")
      ->required();
  return token;
}

Settings settings_for(const Arguments& arguments) {
  if (arguments.config.empty() && arguments.repo.empty() && arguments.database.empty()) {
    throw InputError("give --config FILE, --repo PATH or --database FILE; --help has examples");
  }
  Settings settings = !arguments.config.empty() ? settings_from_file(arguments.config)
                      : !arguments.repo.empty()
                          ? settings_for_repository(arguments.repo, arguments.data_folder)
                          : settings_for_database(arguments.database);
  if (!arguments.listen.empty()) settings.listen = http::parse_address(arguments.listen);
  return settings;
}

int run_server(int argc, char** argv) {
  CLI::App app("Measures every pull request and every commit, and keeps the results.", "benchgate-server");
  Arguments arguments;
  define_server_options(app, arguments);
  const CLI::App* token = define_token_commands(app, arguments);
  add_command(app, "doctor", "Check git, the database, the sandbox, the testbeds and the forge", "doctor");
  add_command(app, "prune", "Drop old runs' samples, diffs and logs; each commit's summary stays",
              "prune --older-than 90d")
      ->add_option("--older-than", arguments.prune_age, "Such as 90d")
      ->type_name("TIME")
      ->required();
  add_command(app, "backup", "Copy the database, even while a server uses it",
              "backup /backups/benchgate-$(date +%F).db")
      ->add_option("FILE", arguments.backup_file, "A file that does not exist yet")
      ->required();
  if (!parse_command_line(app, argc, argv)) return 0;
  spdlog::set_default_logger(spdlog::stderr_logger_mt("benchgate"));
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S %l: %v");

  store::watch_for_damage();
  const Settings settings = settings_for(arguments);
  if (app.got_subcommand("doctor")) return examine_server(settings);
  if (token->got_subcommand("create")) {
    print_new_token(settings, arguments.token_repository, *enum_named<store::Scope>(arguments.token_scope),
                    arguments.token_label);
  } else if (token->got_subcommand("list")) {
    print_tokens(settings);
  } else if (token->got_subcommand("revoke")) {
    revoke_token(settings, arguments.token_id);
  } else if (app.got_subcommand("prune")) {
    store::Database database(settings.database, store::Database::Open::existing);
    print_result("Pruned " + counted(prune(database, settings, parse_duration(arguments.prune_age)), "run") +
                 ".\n");
  } else if (app.got_subcommand("backup")) {
    store::back_up(store::Database(settings.database, store::Database::Open::as_it_is),
                   arguments.backup_file);
  } else {
    serve(settings);
  }
  return 0;
}

}  // namespace
}  // namespace benchgate

int main(int argc, char** argv) {
  return benchgate::run_main("benchgate-server", [&] { return benchgate::run_server(argc, argv); });
}
