#include "app/cli/history_place.hpp"

#include "app/cli/repository_option.hpp"
#include "core/model/repository_name.hpp"
#include "core/util/error.hpp"

namespace benchgate::cli {

HistoryPlace::HistoryPlace(CLI::App& command) {
  auto* database =
      command.add_option("--database", database_, "Keep the results in this database")->type_name("FILE");
  auto* data_js = command
                      .add_option("--data-js", data_js_.file,
                                  "Or in this data.js; plain JSON if its name does not end in .js")
                      ->type_name("FILE")
                      ->excludes(database);
  command.add_option("--server", server_, "Or on this server, with a write token in $BENCHGATE_TOKEN")
      ->type_name("URL")
      ->excludes(database)
      ->excludes(data_js);
  command.add_option("--max-items", data_js_.most_entries, "Drop the suite's older entries from the data.js")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->type_name("NUMBER")
      ->needs(data_js);
  add_repository_option(command, repository_,
                        "By default $GITHUB_REPOSITORY, the database's only one, or origin's");
}

std::string HistoryPlace::repository_name(const std::optional<Git>& git, const std::string& from_ci) const {
  for (const std::string& name :
       {repository_, from_ci, environment_variable("GITHUB_REPOSITORY").value_or(""),
        only_repository_in(database_)}) {
    if (is_repository_name(name)) return name;
  }
  const auto named = git ? repository_name_in(git->origin_url().value_or("")) : std::nullopt;
  return named.value_or(local_repository_name((git ? git->folder() : fs::current_path()).filename()));
}

std::unique_ptr<Archive> HistoryPlace::open(const std::string& repository,
                                            const std::optional<std::string>& server_token,
                                            const std::string& tool) const {
  if (!database_.empty()) return open_database_archive(database_, repository);
  if (is_server()) {
    if (!server_token)
      throw InputError(
          "--server needs $BENCHGATE_TOKEN; make one with: benchgate-server token create --scope write");
    return open_server_archive(server_, repository, *server_token);
  }
  if (data_js_.file.empty())
    throw InputError("say where to keep the results: --database FILE, --data-js FILE or --server URL");
  DataJsOptions options = data_js_;
  options.tool = tool;
  if (const auto site = environment_variable("GITHUB_SERVER_URL"))
    options.repository_url = *site + '/' + repository;
  return open_data_js_archive(options);
}

}  // namespace benchgate::cli
