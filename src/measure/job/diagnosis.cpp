#include "measure/job/diagnosis.hpp"

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "measure/session/session.hpp"

namespace benchgate {

Finding finding_of(std::string subject, const std::function<std::string()>& check) {
  try {
    return {subject, Finding::Level::ok, check()};
  } catch (const std::runtime_error& error) {
    return {std::move(subject), Finding::Level::failed, error.what()};
  }
}

Finding examine_git() {
  return finding_of("git", [] {
    std::string version(trim(run_tool({"git", "--version"})));
    const auto numbers = split(version.substr(version.find_first_of("0123456789")), '.');
    // That is where git learnt to take its configuration, and so a token, from the environment.
    if (std::pair(std::stoi(numbers.at(0)), std::stoi(numbers.at(1))) < std::pair(2, 31))
      throw std::runtime_error(version + " is too old; install 2.31 or later");
    return version;
  });
}

Finding examine_sandbox(bool needed) {
  const auto problem = sandbox_problem();
  if (!problem) return {"sandbox", Finding::Level::ok, "bubblewrap works"};
  return {"sandbox", needed ? Finding::Level::failed : Finding::Level::warning,
          (needed ? "no job can run: " : "code from forks cannot run: ") + *problem};
}

Finding examine_gpu(std::string subject, const JobSpec& job) {
  const Session session({.environment = job.environment, .gpu = job.gpu, .sandbox = job.sandbox},
                        [](const std::string& /*text*/) {});
  // nvidia-smi ignores CUDA_VISIBLE_DEVICES, but in the sandbox there is no other GPU to see.
  const std::string choice = job.gpu && !session.is_sandboxed() ? fmt::format(" -i {}", *job.gpu) : "";
  // Each runs alone, since nvidia-smi prints its complaints to standard output.
  for (const std::string& script :
       {"nvidia-smi --query-gpu=name,driver_version --format=csv,noheader" + choice,
        std::string("rocminfo | grep -m 1 -o 'gfx[0-9a-f]*'")}) {
    const Completion listing = session.run(script, {}, std::chrono::minutes(1), "");
    if (!listing.succeeded()) continue;
    return {std::move(subject), Finding::Level::ok,
            replace_all(std::string(trim(listing.output)), "\n", "; ")};
  }
  return {std::move(subject), job.gpu ? Finding::Level::failed : Finding::Level::warning,
          fmt::format("neither nvidia-smi nor rocminfo finds {}{}; check the driver, and that this user may "
                      "open /dev/nvidia* or /dev/kfd",
                      job.gpu ? fmt::format("GPU {}", *job.gpu) : "one",
                      session.is_sandboxed() ? " in the sandbox" : "")};
}

}  // namespace benchgate
