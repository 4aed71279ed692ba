#include "daemon/serve.hpp"

#include <spdlog/spdlog.h>

#include "api/api.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/locks.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "daemon/background.hpp"
#include "daemon/database_health.hpp"
#include "forge_sync/renames.hpp"
#include "http/server.hpp"
#include "jobs/disk.hpp"
#include "reporting/store/repositories.hpp"
#include "web/files.hpp"
#include "webhook/webhook.hpp"

namespace benchgate {
namespace {

http::Response take_delivery(const http::Request& request, const Settings& settings,
                             store::Database& database, Counters& counters) {
  try {
    http::Response response = handle_webhook(request, settings, database);
    ++counters.deliveries_taken;
    return response;
  } catch (const std::exception& error) {
    // Anybody can send these, so after the first hundred only a sample is logged.
    if (const auto count = ++counters.deliveries_refused; count <= 100 || count % 100 == 0)
      spdlog::warn("webhook refused: {}", printable(error.what()));
    throw;
  }
}

store::Database& own_connection(const Settings& settings) {
  thread_local store::Database database(settings.database, store::Database::Open::existing);
  return database;
}

bool is_for_api(const http::Request& request) {
  return request.path.size() >= 2 && request.path[0] == "api" && request.path[1] == "v1";
}

http::Lane lane_of(const http::Request& request) {
  if (is_for_api(request)) return api::lane_of(request);
  if (request.method == "POST") return http::Lane::write;
  return request.path.size() == 1 && request.path[0] == "healthz" ? http::Lane::status : http::Lane::read;
}

http::Response route(const http::Request& request, const Settings& settings, Counters& counters) {
  // A web page can point a name of its own at 127.0.0.1, but cannot choose the Host that its browser sends.
  if (!settings.forge && !http::is_loopback(http::host_of(request.header("host")))) {
    throw http::Refusal(403,
                        "this server has no tokens to check, so it answers only as localhost or 127.0.0.1");
  }
  const auto is = [&](const char* name) { return request.path.size() == 1 && request.path[0] == name; };
  if (is_for_api(request)) return api::handle(request, settings, own_connection(settings));
  if (is("webhook") && settings.forge)
    return take_delivery(request, settings, own_connection(settings), counters);
  if (is("healthz") || is("metrics")) {
    http::require_method(request, "GET");
    return is("healthz") ? health(settings) : metrics(settings, own_connection(settings), counters);
  }
  if (auto file = web::serve_file(request)) return std::move(*file);
  throw http::Refusal(404, "no such address; start at /api/v1/repositories");
}

http::Response respond(const http::Request& request, const Settings& settings, Counters& counters) {
  try {
    return route(request, settings, counters);
  } catch (const http::Refusal&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (!disk_is_full(settings)) throw;
    spdlog::error("a request failed: {}", error.what());
    throw http::Refusal(507, "the server's disk is full, so nothing was stored; send this again later");
  }
}

}  // namespace

store::Database open_database(const Settings& settings) {
  if (settings.data_folder.empty()) return {settings.database, store::Database::Open::existing};
  std::error_code error;
  // It holds private repositories' code.
  if (fs::create_directories(settings.data_folder, error))
    fs::permissions(settings.data_folder, fs::perms::owner_all);
  if (error)
    throw InputError(fmt::format("cannot create {}: {}", settings.data_folder.string(), error.message()));
  if (const auto loss = database_loss(settings)) throw InputError(*loss);
  store::Database database(settings.database, store::Database::Open::create);
  follow_renames(database, settings);
  for (const RepositorySettings& repository : settings.repositories)
    store::ensure_repository(database, repository.name);
  return database;
}

void serve(const Settings& settings) {
  if (!settings.forge && !http::is_loopback(settings.listen.host)) {
    throw InputError(
        "with --repo or --database anyone who connects can read, so the address must be on loopback; "
        "to share results, use --config");
  }
  [[maybe_unused]] const store::Database database = open_database(settings);
  std::optional<FileLock> sole_server;
  if (!settings.data_folder.empty() && !sole_server.emplace(settings.data_folder / server_lock_name)
                                            .try_acquire(FileLock::Access::exclusive)) {
    throw InputError(fmt::format("another server is using {}", settings.data_folder.string()));
  }

  catch_interrupts();
  Counters counters;
  const http::Handler handler{
      .lane_of = lane_of,
      .check_uploader =
          [&](const http::Request& request) {
            api::check_uploader(request, settings, own_connection(settings));
          },
      .respond = [&](const http::Request& request) { return respond(request, settings, counters); }};
  const http::Server server(settings.listen, limits::webhook_body_bytes, handler);
  spdlog::info("results are in {}", settings.database.string());
  spdlog::info("listening on http://{}", server.address().text());
  try {
    if (sole_server) work_until_stopped(settings, counters);
    while (true) sleep_unless_interrupted(std::chrono::hours(1));
  } catch (const Interrupted&) {
    spdlog::info("stopped");
  }
}

}  // namespace benchgate
