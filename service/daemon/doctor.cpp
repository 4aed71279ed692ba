#include "daemon/doctor.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include "jobs/mirror.hpp"
#include "jobs/slurm.hpp"
#include "measure/diagnosis.hpp"
#include "system/process.hpp"

namespace benchgate {
namespace {

std::string check_forge(const Settings& settings, const RepositorySettings& repository, GitHub& github) {
  const bool is_app = settings.forge->access.is_app();
  try {
    const auto missing = github.missing_permissions(repository.name);
    if (!missing.empty())
      throw std::runtime_error(
          fmt::format("grant the {}: {}", is_app ? "App" : "token", fmt::join(missing, ", ")));
  } catch (const ForgeError& error) {
    throw std::runtime_error(fmt::format(
        "{}; check the name, and that the {}", error.what(),
        is_app ? "App is installed there, with this id and key" : "token is valid, and covers it"));
  }
  Mirror(settings, repository, &github).list_remote("HEAD");
  return "the API and git both answer";
}

Finding examine_slot(const Settings& settings, const Slot& slot) {
  const TestbedSettings& testbed = *slot.testbed;
  if (!testbed.slurm) {
    const SandboxSpec sandbox{std::min(settings.sandbox, SandboxMode::preferred), testbed.mounts,
                              settings.secret_paths, false, testbed.vendor};
    return examine_gpu(slot.name, {.sandbox = sandbox, .gpu = slot.gpu, .environment = testbed.environment});
  }
  return finding_of(testbed.name, [&] {
    std::vector<std::string> trial = sbatch_command(settings, *testbed.slurm);
    trial.insert(trial.end(), {"--test-only", "--wrap=true"});
    run_tool(trial);
    return "Slurm would take a job; run benchgate doctor on a node too";
  });
}

}  // namespace

int examine_server(const Settings& settings) {
  std::vector<Finding> findings{examine_git(),
                                finding_of("benchgate", [] { return find_benchgate().string(); })};
  if (::geteuid() == 0)
    findings.push_back({"user", Finding::Level::warning, "this is root; give the server a user of its own"});
  if (settings.has_local_testbed()) findings.push_back(examine_sandbox(settings.sandbox != SandboxMode::off));
  for (const Slot& slot : settings.slots()) {
    if (findings.back().subject != slot.testbed->name || !slot.testbed->slurm)
      findings.push_back(examine_slot(settings, slot));
  }
  if (settings.forge) {
    // A doctor that is run as another user must leave nothing in the data folder.
    const TemporaryFolder scratch;
    Settings elsewhere = settings;
    elsewhere.data_folder = scratch.path();
    GitHub github(settings.forge->access);
    for (const RepositorySettings& repository : settings.repositories)
      findings.push_back(
          finding_of(repository.name, [&] { return check_forge(elsewhere, repository, github); }));
  }
  return print_findings(findings);
}

}  // namespace benchgate
