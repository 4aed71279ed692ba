#include "jobs/slurm.hpp"

#include <algorithm>
#include <fstream>

#include <spdlog/spdlog.h>

#include "core/model/report_json.hpp"
#include "core/system/crypto.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/process.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/session/toolchain.hpp"
#include "reporting/store/server_state.hpp"

namespace benchgate {
namespace {

using namespace std::chrono_literals;

constexpr const char* slurm_log = "slurm.log";

struct Allocation {
  std::string id;
  std::string name;
  std::string state;
  std::string reason;

  bool is_one_of(std::initializer_list<std::string_view> states) const {
    return std::ranges::count(states, state) > 0;
  }
  /// It will not start unless somebody releases it.
  bool is_held() const {
    return is_one_of({"REQUEUE_HOLD", "SPECIAL_EXIT", "RESV_DEL_HOLD"}) ||
           (state == "PENDING" &&
            (lower_case(reason).find("held") != std::string::npos || reason == "DependencyNeverSatisfied"));
  }
  bool was_lost() const { return is_one_of({"NODE_FAIL", "BOOT_FAIL", "PREEMPTED"}); }
  bool was_stopped() const { return was_lost() || is_one_of({"CANCELLED", "TIMEOUT", "DEADLINE"}); }
  bool has_ended() const { return was_stopped() || is_one_of({"COMPLETED", "FAILED", "OUT_OF_MEMORY"}); }
};

/// A job inherits the environment of sbatch, so that gets only what a job needs.
std::string run_slurm(std::vector<std::string> arguments) {
  Command command{.arguments = std::move(arguments),
                  .environment = toolchain_environment(),
                  .timeout = 2min,
                  .inherits_environment = false};
  for (const char* name : {"HOME", "SLURM_CONF", "SLURM_CONF_SERVER", "BENCHGATE_LOCK_DIR"}) {
    if (const auto value = environment_variable(name)) command.environment[name] = *value;
  }
  const Completion completion = run_process(command);
  if (completion.succeeded()) return completion.output;
  throw LaunchFailure(
      fmt::format("{} {}: {}", command.arguments[0], completion.describe(), trim(log_tail(completion.log))));
}

/// Every command must go to the cluster that sbatch was sent to.
std::string ask_cluster(const SlurmSettings& slurm, std::vector<std::string> arguments) {
  std::ranges::copy_if(slurm.options, std::back_inserter(arguments), [](const std::string& option) {
    return option.starts_with("--clusters=") || option.starts_with("--cluster=");
  });
  return run_slurm(std::move(arguments));
}

std::string name_prefix(const store::Database& database) {
  return "benchgate-" + hmac_sha256_hex(store::server_key(database), "slurm").substr(0, 8) + '-';
}

/// Oldest first. Slurm remembers one for some minutes after its end.
std::vector<Allocation> list_allocations(const SlurmSettings& slurm, const std::string& name = "") {
  std::vector<std::string> arguments{
      "squeue", "--me", "--all", "--noheader", "--states=all", "--sort=i", "--format=%i|%T|%j|%r"};
  if (!name.empty()) arguments.push_back("--name=" + name);
  std::vector<Allocation> allocations;
  for (const std::string& line : split(ask_cluster(slurm, arguments), '\n')) {
    if (const auto fields = split(line, '|'); fields.size() == 4)
      allocations.push_back({fields[0], fields[2], fields[1], fields[3]});
  }
  return allocations;
}

class SlurmLauncher : public Launcher {
 public:
  SlurmLauncher(const Settings& settings, const SlurmSettings& slurm, std::string prefix)
      : settings_(settings), slurm_(slurm), prefix_(std::move(prefix)) {}

  bool is_under_way(const store::Job& job) override {
    const auto known = latest(job, [] {});
    discard_report_if_stopped(job, known);
    return known && !known->has_ended();
  }

  Problem run(const store::Job& job, const std::function<void()>& on_tick) override {
    const fs::path report = settings_.job_folder(job.id) / job_files::report;
    if (!is_under_way(job) && !fs::exists(report)) submit(job);
    const auto ended = wait(job, on_tick);
    // A shared file system may show the report a little late.
    for (int i = 0; i < 60 && ended && ended->state == "COMPLETED" && !fs::exists(report); ++i)
      sleep_unless_interrupted(1s);
    discard_report_if_stopped(job, ended);
    if (fs::exists(report)) return {};
    if (!ended || ended->was_lost()) throw LaunchFailure("Slurm lost the job's node");
    const fs::path log = settings_.job_folder(job.id) / slurm_log;
    return {.message = fmt::format("Slurm job {} ended as {}", ended->id, ended->state),
            .log = fs::exists(log) ? log_tail(read_file(log, limits::result_file_bytes)) : ""};
  }

 private:
  std::string name_of(const store::Job& job) const { return prefix_ + std::to_string(job.id); }

  /// Slurm may stop a build before the job, which then has time to blame the commit for it. Once Slurm has
  /// forgotten
  /// the allocation, any failure may have come about in that way.
  void discard_report_if_stopped(const store::Job& job, const std::optional<Allocation>& allocation) const {
    const fs::path report = settings_.job_folder(job.id) / job_files::report;
    if (allocation ? allocation->was_stopped() : has_problems(report)) fs::remove(report);
  }

  static bool has_problems(const fs::path& report) {
    try {
      return fs::exists(report) &&
             !report_from_json(read_file(report, limits::result_file_bytes)).problems.empty();
    } catch (const InputError&) {
      return true;
    }
  }

  static void rest(Seconds duration, const std::function<void()>& on_tick) {
    for (; duration > 0s; duration -= 200ms) {
      sleep_unless_interrupted(200ms);
      on_tick();
    }
  }

  /// Jobs go on while the controller is away, so this waits for it.
  std::optional<Allocation> latest(const store::Job& job, const std::function<void()>& on_tick) const {
    for (int failures = 0;; ++failures) {
      try {
        const auto allocations = list_allocations(slurm_, name_of(job));
        return allocations.empty() ? std::nullopt : std::optional(allocations.back());
      } catch (const LaunchFailure& failure) {
        spdlog::warn("job {}: {}", job.id, failure.what());
      }
      rest(settings_.back_off(std::min(failures, 6)), on_tick);
    }
  }

  void submit(const store::Job& job) const {
    const fs::path folder = settings_.job_folder(job.id);
    std::vector<std::string> arguments = sbatch_command(settings_, slurm_);
    // A verdict's exit code is no failure to Slurm. A requeued job may find its stopped run's report.
    const std::string script = fmt::format("rm -f {1}; {0} run --job .; test -e {1}",
                                           shell_quote(benchgate_.string()), job_files::report);
    arguments.insert(arguments.end(),
                     {"--nodes=1", "--export=ALL", "--job-name=" + name_of(job), "--chdir=" + folder.string(),
                      fmt::format("--output={}", slurm_log), "--wrap=" + script});
    spdlog::info("job {}: submitted as Slurm job {}", job.id, trim(run_slurm(arguments)));
  }

  std::optional<Allocation> wait(const store::Job& job, const std::function<void()>& on_tick) const {
    try {
      std::string reason;
      auto waiting_since = std::chrono::steady_clock::now();
      for (int looks = 0;; ++looks) {
        auto allocation = latest(job, on_tick);
        if (!allocation || allocation->has_ended()) return allocation;
        if (allocation->state != "PENDING") waiting_since = std::chrono::steady_clock::now();
        if (allocation->is_held())
          throw std::runtime_error(fmt::format("Slurm holds its job {} ({}), so it was cancelled",
                                               allocation->id, printable(allocation->reason)));
        if (std::chrono::steady_clock::now() - waiting_since > slurm_.max_wait) {
          throw std::runtime_error(
              fmt::format("Slurm did not start its job {} within max_wait, {} ({}), so it was cancelled",
                          allocation->id, format_duration(slurm_.max_wait), printable(allocation->reason)));
        }
        if (allocation->state == "PENDING" &&
            std::exchange(reason, allocation->reason) != allocation->reason) {
          spdlog::info("job {}: Slurm job {} waits: {}", job.id, allocation->id, printable(reason));
          std::ofstream(settings_.job_folder(job.id) / job_files::progress, std::ios::app)
              << "Waiting in Slurm's queue: " << reason << '\n';
        }
        // Asking often would burden the controller.
        rest(settings_.back_off(std::min(looks / 4, 4)), on_tick);
      }
    } catch (const Interrupted&) {
      throw;
    } catch (...) {
      ask_cluster(slurm_, {"scancel", "--name=" + name_of(job)});
      throw;
    }
  }

  const Settings& settings_;
  const SlurmSettings& slurm_;
  std::string prefix_;
  fs::path benchgate_ = find_benchgate();
};

}  // namespace

std::vector<std::string> sbatch_command(const Settings& settings, const SlurmSettings& slurm) {
  // Beyond the job's own limit, which does not count waiting for a lock.
  const auto minutes = std::chrono::ceil<std::chrono::minutes>(settings.job_timeout + 30min).count();
  std::vector<std::string> arguments{"sbatch", "--parsable", "--requeue", fmt::format("--time={}", minutes)};
  if (!slurm.partition.empty()) arguments.push_back("--partition=" + slurm.partition);
  if (!slurm.gres.empty()) arguments.push_back("--gres=" + slurm.gres);
  arguments.insert(arguments.end(), slurm.options.begin(), slurm.options.end());
  return arguments;
}

std::unique_ptr<Launcher> slurm_launcher(const Settings& settings, const SlurmSettings& slurm,
                                         const store::Database& database) {
  for (const char* program : {"sbatch", "squeue", "scancel"}) {
    if (!find_on_path(program, environment_variable("PATH").value_or("")))
      throw InputError(fmt::format("a testbed uses Slurm, but {} is not on PATH", program));
  }
  return std::make_unique<SlurmLauncher>(settings, slurm, name_prefix(database));
}

void cancel_abandoned_allocations(const store::Database& database, const SlurmSettings& slurm) {
  const std::string prefix = name_prefix(database);
  for (const Allocation& allocation : list_allocations(slurm)) {
    if (allocation.has_ended() || !allocation.name.starts_with(prefix)) continue;
    const auto job = store::find_job(database, std::atoll(allocation.name.substr(prefix.size()).c_str()));
    if (!job || !job->is_active()) ask_cluster(slurm, {"scancel", "--name=" + allocation.name});
  }
}

}  // namespace benchgate
