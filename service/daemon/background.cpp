#include "daemon/background.hpp"

#include <algorithm>
#include <list>
#include <set>
#include <thread>

#include <spdlog/spdlog.h>

#include "core/system/interrupt.hpp"
#include "core/system/sandbox.hpp"
#include "core/util/timestamp.hpp"
#include "daemon/database_health.hpp"
#include "forge_sync/outbox.hpp"
#include "forge_sync/poller.hpp"
#include "jobs/mainline.hpp"
#include "jobs/schedule.hpp"
#include "jobs/slurm.hpp"
#include "jobs/watcher.hpp"
#include "jobs/worker.hpp"
#include "reporting/store/server_state.hpp"

namespace benchgate {
namespace {

using namespace std::chrono_literals;

class BackgroundThreads {
 public:
  BackgroundThreads(const Settings& settings, Counters& counters)
      : settings_(settings), counters_(counters) {}

  /// Repeats a task, at once if it says that it found work, and after `pause` if not.
  void keep_doing(std::string name, Seconds pause, std::function<bool()> task) {
    loops_.emplace_back([this, name = std::move(name), pause, task = std::move(task)] {
      try {
        while (true)
          sleep_unless_interrupted(std::chrono::ceil<std::chrono::milliseconds>(attempt(name, pause, task)));
      } catch (const Interrupted&) {
        return;
      }
    });
  }

  /// The same, for a task that needs only a connection of its own.
  void keep_doing(std::string name, Seconds pause, std::function<bool(store::Database&)> task) {
    const auto database =
        std::make_shared<store::Database>(settings_.database, store::Database::Open::existing);
    keep_doing(std::move(name), pause, [database, task = std::move(task)] { return task(*database); });
  }

  /// Only an interrupt ends a thread, so none starts until every task has what it needs.
  void work() const { const std::vector<std::jthread> threads(loops_.begin(), loops_.end()); }

 private:
  Seconds attempt(const std::string& name, Seconds pause, const std::function<bool()>& task) {
    try {
      return task() ? 0s : pause;
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      ++counters_.task_failures;
      spdlog::error("{} failed, and will try again: {}", name, error.what());
      return std::max<Seconds>(settings_.back_off(4), 500ms);
    }
  }

  const Settings& settings_;
  Counters& counters_;
  std::vector<std::function<void()>> loops_;
};

void reconcile_orphans(const Settings& settings) {
  std::vector<std::string> testbeds;
  std::vector<std::string> slots;
  for (const Slot& slot : settings.slots()) {
    testbeds.push_back(slot.testbed->name);
    slots.push_back(slot.name);
  }
  store::Database database(settings.database, store::Database::Open::existing);
  database.write([&] {
    std::set<store::Id> batches;
    for (store::Job job : store::reconcile_orphaned_jobs(database, testbeds, slots)) {
      const RepositorySettings* repository = settings.find_repository(job.repository);
      job.state = store::JobState::queued;
      if (repository != nullptr && !job.is_background() && batches.insert(job.batch).second)
        Queue(database, *repository).submit(job);
    }
  });
}

}  // namespace

void work_until_stopped(const Settings& settings, Counters& counters) {
  if (settings.forge && settings.has_local_testbed()) {
    if (const auto problem = sandbox_problem())
      spdlog::warn(
          "there is no sandbox, so {}: {}",
          settings.sandbox == SandboxMode::off ? "code from forks will be refused" : "every job will fail",
          *problem);
  }
  reconcile_orphans(settings);
  const auto github = settings.forge ? std::make_unique<GitHub>(settings.forge->access) : nullptr;
  Janitor janitor(settings);
  std::list<Worker> workers;
  for (const Slot& slot : settings.slots()) workers.emplace_back(settings, slot, github.get(), janitor);
  Schedule schedule(settings);
  Outbox outbox(settings, github.get());
  const auto watcher = github ? nullptr : std::make_unique<Watcher>(settings);

  BackgroundThreads threads(settings, counters);
  for (Worker& worker : workers) threads.keep_doing("a worker", 200ms, [&] { return worker.work(); });
  threads.keep_doing("the outbox", 200ms, [&] { return outbox.run_next(); });
  threads.keep_doing("the scan", 200ms, [&](store::Database& database) {
    return scan_mainline(database, settings, github.get());
  });
  threads.keep_doing("the schedule", 1s, [&](store::Database& database) {
    schedule.queue_due_runs(database);
    return false;
  });
  threads.keep_doing("the check of the clock", 1min, [&](store::Database& database) {
    // The forge asks for an hour at most.
    const Seconds longest_wait = std::max<Seconds>(1h, settings.back_off(INT32_MAX)) + 1min;
    if (const int released = store::release_waits_beyond(database, milliseconds_after(longest_wait));
        released > 0)
      spdlog::warn("{} retries were set while this machine's clock was ahead, and are tried now", released);
    return false;
  });
  threads.keep_doing("the check of the database", 24h, [&] {
    if (const auto fault = database_fault(settings)) spdlog::error("{}", *fault);
    return false;
  });
  threads.keep_doing("the upkeep", 1h, [&](store::Database& database) {
    janitor.sweep(database);
    store::forget_old_deliveries(database);
    if (settings.prune_after) prune(database, settings, *settings.prune_after);
    for (const TestbedSettings& testbed : settings.testbeds) {
      if (testbed.slurm) cancel_abandoned_allocations(database, *testbed.slurm);
    }
    return false;
  });
  threads.keep_doing("polling", github ? settings.forge->poll_interval : 1s, [&](store::Database& database) {
    github ? poll_forge(database, settings, *github) : watcher->look();
    return false;
  });
  threads.work();
}

}  // namespace benchgate
