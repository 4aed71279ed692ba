#include "jobs/launcher.hpp"

#include "core/system/process.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

class LocalLauncher : public Launcher {
 public:
  explicit LocalLauncher(const Settings& settings) : settings_(settings) {}

  /// A child is told to stop when the server dies.
  bool is_under_way(const store::Job& /*job*/) override { return false; }

  Problem run(const store::Job& job, const std::function<void()>& on_tick) override {
    const fs::path folder = settings_.job_folder(job.id);
    const Completion completion = run_process({.arguments = {benchgate_, "run", "--job", folder},
                                               .folder = folder,
                                               .grace = std::chrono::seconds(10),
                                               .on_tick = on_tick});
    return {.message = "benchgate run " + completion.describe(), .log = log_tail(completion.log)};
  }

 private:
  const Settings& settings_;
  fs::path benchgate_ = find_benchgate();
};

}  // namespace

fs::path find_benchgate() {
  const fs::path beside = fs::read_symlink("/proc/self/exe").parent_path();
  const auto found =
      find_on_path("benchgate", beside.string() + ':' + environment_variable("PATH").value_or(""));
  if (!found) throw InputError("cannot find the benchgate command beside benchgate-server or on PATH");
  return *found;
}

std::unique_ptr<Launcher> local_launcher(const Settings& settings) {
  return std::make_unique<LocalLauncher>(settings);
}

}  // namespace benchgate
