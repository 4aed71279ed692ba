#include "daemon/doctor.hpp"

#include <algorithm>
#include <ctime>

#include <unistd.h>

#include "app/arguments/findings.hpp"
#include "core/system/process.hpp"
#include "core/system/sandbox.hpp"
#include "daemon/database_health.hpp"
#include "forge_sync/remote_branches.hpp"
#include "jobs/merge_queue.hpp"
#include "jobs/mirror.hpp"
#include "jobs/slurm.hpp"
#include "measure/job/diagnosis.hpp"
#include "reporting/forge/access.hpp"

namespace benchgate {
namespace {

std::string check_forge(const Settings& settings, const RepositorySettings& repository, GitHub& github) {
  check_access(settings.forge->access, repository.name);
  Mirror(settings, repository, &github).list_remote("HEAD");
  github.open_pull_requests(repository.name);
  github.comments_since(repository.name, std::time(nullptr));
  try {
    // Anybody but the token's own user will do, even if there is no such person.
    github.can_write(repository.name, "benchgate-doctor");
  } catch (const ForgeError& error) {
    if (!error.is_permanent()) throw;
    throw std::runtime_error(
        "the token may not look up who can write, so no /benchgate command would be obeyed; on Gitea, make "
        "its user an administrator of the repository");
  }
  return "the API and git both answer";
}

/// A merge group goes first, but may wait for one whole job that is running.
std::optional<Finding> examine_merge_queue(const Settings& settings, const RepositorySettings& repository,
                                           GitHub& github) {
  const Mirror mirror(settings, repository, &github);
  const RemoteBranches remote = list_branches(mirror);
  const auto timeout =
      remote.tip.empty() ? std::nullopt : github.merge_queue_timeout(repository.name, remote.default_branch);
  if (!timeout) return std::nullopt;
  // Like a submodule's, this copy has no history.
  const Mirror shallow = mirror.for_submodule(repository.clone_url, true);
  shallow.fetch_commit(remote.tip);
  const Seconds budget = total_budget(shallow.git(), remote.tip);
  const auto warning = merge_queue_warning(*timeout, budget, budget);
  return Finding{repository.name, warning ? Finding::Level::warning : Finding::Level::ok,
                 warning.value_or("the budgets fit the merge queue's timeout")};
}

std::string check_database(const Settings& settings) {
  if (const auto fault = database_fault(settings)) throw std::runtime_error(*fault);
  return fs::exists(settings.database) ? "every page can be read" : "the server will create it";
}

Finding examine_slot(const Settings& settings, const Slot& slot) {
  const TestbedSettings& testbed = *slot.testbed;
  if (!testbed.slurm) {
    const SandboxSpec sandbox{sandbox_problem() ? SandboxMode::off : settings.sandbox, testbed.mounts,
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
                                finding_of("benchgate", [] { return find_benchgate().string(); }),
                                finding_of("database", [&] { return check_database(settings); })};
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
    for (const RepositorySettings& repository : settings.repositories) {
      std::optional<Finding> merge_queue;
      findings.push_back(finding_of(repository.name, [&] {
        std::string text = check_forge(elsewhere, repository, github);
        merge_queue = examine_merge_queue(elsewhere, repository, github);
        return text;
      }));
      if (merge_queue) findings.push_back(*merge_queue);
    }
  }
  return print_findings(findings);
}

}  // namespace benchgate
