#include "measure/session/session.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/system/gpu_devices.hpp"
#include "core/system/secrets.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "measure/session/log_excerpt.hpp"
#include "measure/session/mount_hints.hpp"
#include "measure/session/toolchain.hpp"

namespace benchgate {
namespace {

constexpr std::array visibility_variables{"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                          "ROCR_VISIBLE_DEVICES"};

}  // namespace

CommandFailure::CommandFailure(const std::string& message, std::string_view log)
    : std::runtime_error(message), log_(log_excerpt(log)) {}

Session::Session(SessionSettings settings, ProgressSink progress)
    : settings_(std::move(settings)), progress_(std::move(progress)) {
  if (settings_.gpu) {
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"}) {
      settings_.environment[name] = std::to_string(*settings_.gpu);
    }
  }
  // CUDA would otherwise count from the fastest card, and use another than the one that is locked and
  // watched.
  settings_.environment.try_emplace("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
  remember_secrets(settings_.environment);
  if (const auto problem = is_sandboxed() ? sandbox_problem() : std::nullopt) {
    throw InputError(fmt::format(
        "this code may only run in a sandbox, but {}{}", *problem,
        settings_.sandbox.may_be_turned_off
            ? R"(. Or write mode = "off" under [sandbox] in the server's file, which lets anyone who can push a branch read its secrets)"
            : ""));
  }
  if (!settings_.log_folder.empty()) fs::create_directories(settings_.log_folder);
}

Seconds Session::elapsed() const {
  return Clock::now() - started_;
}

std::vector<std::string> Session::gpus() const {
  for (const char* name : visibility_variables) {
    if (const auto set = environment().find(name); set != environment().end()) return split(set->second, ',');
    if (const auto inherited = environment_variable(name)) return split(*inherited, ',');
  }
  // Where no variable chooses, programs use the first.
  return {"0"};
}

Command Session::in_sandbox(Command command, const CommandOptions& options,
                            const CheckoutSettings& checkout) const {
  const SandboxSpec& sandbox = settings_.sandbox;
  Confinement confinement{sandbox.mounts,
                          sandbox.hidden,
                          options.mounts,
                          gpu_devices(gpus(), sandbox.vendor),
                          options.network && sandbox.prepare_has_network,
                          checkout.subfolder};
  confinement.mounts.insert(confinement.mounts.end(), checkout.mounts.begin(), checkout.mounts.end());
  // The other GPUs do not exist in there, so their numbering does not hold.
  for (const char* name : visibility_variables) command.environment.erase(name);
  // A card's other slices may exist in there.
  if (const auto chosen = gpus(); !chosen.empty() && is_mig_device(chosen.front()))
    command.environment["CUDA_VISIBLE_DEVICES"] = chosen.front();
  command.environment.merge(toolchain_environment());
  return confined(std::move(command), confinement);
}

Completion Session::run(const std::string& script, const fs::path& folder, Seconds timeout,
                        const std::string& log_name, const CommandOptions& options) const {
  const Seconds time_left = remaining();
  Command command = shell_command(script);
  CheckoutSettings checkout = checkouts_.contains(folder) ? checkouts_.at(folder) : CheckoutSettings{};
  if (options.starts_at_top) checkout.subfolder.clear();
  // The subfolder may be a link, so a sandboxed command enters it only from inside the sandbox.
  command.folder = is_sandboxed() || checkout.subfolder.empty() ? folder : folder / checkout.subfolder;
  command.environment = checkout.variables;
  command.environment.insert(settings_.environment.begin(), settings_.environment.end());
  command.environment.merge(passed_secrets(options.pass_env));
  command.timeout = std::min(timeout, time_left);
  command.on_tick = options.on_tick;
  if (is_sandboxed()) command = in_sandbox(std::move(command), options, checkout);
  Completion completion =
      time_left > Seconds(0) ? run_process(command) : Completion{.timed_out_after = time_left};
  completion.output = mask_results(std::move(completion.output));
  if (is_sandboxed() && completion.exit_code != 0) {
    const auto set = environment().find("PATH");
    completion.log +=
        mount_hints(script, completion.log,
                    set != environment().end() ? set->second : environment_variable("PATH").value_or(""),
                    settings_.sandbox.mounts);
  }
  if (!settings_.log_folder.empty() && !log_name.empty()) {
    const std::string file = abbreviate(replace_all(printable(log_name), "/", "_"), 200) + ".log";
    write_file_atomically(settings_.log_folder / file, "$ " + mask_secrets(script) + '\n' + completion.log);
  }
  if (completion.timed_out_after && time_left < timeout) {
    throw CommandFailure("the job passed its time limit of " + format_duration(settings_.timeout),
                         completion.log);
  }
  return completion;
}

WhileWaiting Session::waiting(const std::string& text) {
  return [this, text, last = Clock::now()]() mutable {
    progress_(text);
    const auto now = Clock::now();
    started_ += now - std::exchange(last, now);
  };
}

FileLock Session::lock_file(const fs::path& path, const std::string& waiting_text) {
  FileLock lock(path);
  lock.acquire(FileLock::Access::exclusive, waiting(waiting_text));
  return lock;
}

FileLock Session::lock_for_building() {
  return benchgate::lock_for_building(waiting("Waiting for a measurement on this machine to end"));
}

std::vector<FileLock> Session::lock_for_measuring() {
  // Where Slurm hides the other GPUs, every job calls its own number 0.
  const auto allotted = environment_variable("SLURM_JOB_GPUS");
  std::vector<std::string> names = allotted ? split(*allotted, ',') : gpus();
  // One card must have one lock, however it is named.
  for (std::string& name : names) name = gpu_index(name);
  return benchgate::lock_for_measuring(names,
                                       waiting("Waiting for the GPU, and for builds on this machine to end"));
}

}  // namespace benchgate
