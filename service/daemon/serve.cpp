#include "daemon/serve.hpp"

#include <thread>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "api/api.hpp"
#include "http/server.hpp"
#include "jobs/publisher.hpp"
#include "jobs/queue.hpp"
#include "jobs/watcher.hpp"
#include "jobs/worker.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "store/repositories.hpp"
#include "system/interrupt.hpp"
#include "system/locks.hpp"
#include "webhook/webhook.hpp"

namespace benchgate {
namespace {

using namespace std::chrono_literals;

http::Response route(const http::Request& request, const Settings& settings) {
  // A web page can point a name of its own at 127.0.0.1, but cannot choose the Host that its browser sends.
  if (!settings.forge && !http::is_loopback(http::host_of(request.header("host")))) {
    throw http::Refusal(403,
                        "this server has no tokens to check, so it answers only as localhost or 127.0.0.1");
  }
  thread_local store::Database database(settings.database, store::Database::Open::existing);
  const auto& path = request.path;
  if (path.size() >= 2 && path[0] == "api" && path[1] == "v1")
    return api::handle(request, settings, database);
  if (path == std::vector<std::string>{"webhook"} && settings.forge)
    return handle_webhook(request, settings, database);
  if (path == std::vector<std::string>{"healthz"}) {
    http::require_method(request, "GET");
    return http::json_response({{"status", "ok"}, {"version", BENCHGATE_VERSION}});
  }
  // Relative, so that it works behind a path prefix.
  if (path.empty()) return {.status = 302, .headers = {{"Location", "api/v1/repositories"}}};
  throw http::Refusal(404, "no such address; start at /api/v1/repositories");
}

/// False once it is time to stop.
bool rest(std::chrono::milliseconds duration, const std::stop_token& stop) {
  const auto go_on = [&] { return interrupt_signal() == 0 && !stop.stop_requested(); };
  for (; duration > 0ms && go_on(); duration -= 100ms) std::this_thread::sleep_for(100ms);
  return go_on();
}

/// Repeats a task on a thread of its own, at once if it found work and after `pause` if not.
std::jthread keep_doing(const char* name, std::chrono::milliseconds pause, std::function<bool()> task) {
  return std::jthread([name, pause, task = std::move(task)](const std::stop_token& stop) {
    for (auto wait = 0ms; rest(wait, stop);) {
      try {
        wait = task() ? 0ms : pause;
      } catch (const Interrupted&) {
        return;
      } catch (const std::exception& error) {
        spdlog::error("the {} failed, and will try again: {}", name, error.what());
        wait = 10s;
      }
    }
  });
}

/// Catches up on pushes that came while the server was down, or whose fetch failed.
void rescan_default_branches(const Settings& settings) {
  store::Database database(settings.database, store::Database::Open::existing);
  for (const store::Repository& repository : store::list_repositories(database)) {
    const bool is_followed =
        !repository.default_branch.empty() && settings.find_repository(repository.name) != nullptr;
    if (is_followed) submit_scan(database, repository.id, repository.default_branch, "", "");
  }
}

void work_until_stopped(const Settings& settings) {
  Worker worker(settings);
  if (settings.forge) rescan_default_branches(settings);
  Publisher publisher(settings);
  std::optional<Watcher> watcher;
  std::vector<std::jthread> threads;
  threads.push_back(keep_doing("worker", 200ms, [&] { return worker.work(); }));
  threads.push_back(keep_doing("publisher", 200ms, [&] { return publisher.publish(); }));
  if (!settings.forge) {
    watcher.emplace(settings);
    threads.push_back(keep_doing("watcher", 1s, [&] {
      watcher->look();
      return false;
    }));
  }
  for (std::jthread& thread : threads) thread.join();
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
  store::Database database(settings.database, store::Database::Open::create);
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
  const store::Database database = open_database(settings);
  std::optional<FileLock> sole_server;
  if (!settings.data_folder.empty() &&
      !sole_server.emplace(settings.data_folder / "server.lock").try_acquire(FileLock::Access::exclusive)) {
    throw InputError(fmt::format("another server is using {}", settings.data_folder.string()));
  }

  catch_interrupts();
  const http::Server server(settings.listen, limits::webhook_body_bytes,
                            [&](const http::Request& request) { return route(request, settings); });
  spdlog::info("results are in {}", settings.database.string());
  spdlog::info("listening on http://{}", server.address().text());
  if (sole_server) work_until_stopped(settings);
  while (rest(1h, {})) {
  }
  spdlog::info("stopped");
}

}  // namespace benchgate
