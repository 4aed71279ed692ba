#include "daemon/doctor.hpp"

#include <algorithm>

#include <unistd.h>

#include "command_line/findings.hpp"
#include "forge/access.hpp"
#include "jobs/mirror.hpp"
#include "jobs/slurm.hpp"
#include "measure/diagnosis.hpp"
#include "system/process.hpp"

namespace benchgate {
namespace {

std::string check_forge(const Settings& settings, const RepositorySettings& repository, GitHub& github) {
  check_access(settings.forge->access, repository.name);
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
