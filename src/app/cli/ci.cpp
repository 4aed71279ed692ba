#include <fmt/core.h>

#include "app/ci_job/ci_checkout.hpp"
#include "app/cli/ci_output.hpp"
#include "app/cli/local_job.hpp"
#include "app/cli/progress_line.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/secrets.hpp"
#include "measure/job/job_runner.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate::cli {
namespace {

class CiCommand {
 public:
  explicit CiCommand(CLI::App& command) : local_(command), output_(command) {
    command.add_option("PREVIOUS", given_.previous, "By default, what the job's event implies");
    command.add_option("CURRENT", given_.current, "By default, the event's commit");
    local_.add_comparing_options(command);
    // A runner's host name is often another in each job.
    local_.options().testbed = default_testbed;
    command.footer(
        "It comments if $GITHUB_TOKEN may write.\n\nExamples:\n  benchgate ci\n  benchgate ci --report "
        "junit=benchgate.xml");
  }

  int operator()() const {
    catch_interrupts();
    withhold_all_secrets();
    const TrustedCheckout trust;
    const Git repository = Git::containing(".");
    const Credentials credentials = read_credentials(repository);
    CiEvent event = output_.event(repository, credentials);
    if (event.system == CiSystem::none && event.pull_request == 0 && given_.previous.empty()) {
      throw InputError(
          "this is no job of GitHub Actions, Gitea Actions, Buildkite or GitLab CI; add --pull-request N, or "
          "name the "
          "revisions, as in: benchgate ci origin/main HEAD");
    }
    const CiCheckout checkout(repository, credentials);
    const CiCommits commits = checkout.find_commits(event, given_);
    JobSpec job = local_.for_commits(commits.revision, commits.policy_commit, checkout.git());
    job.may_fall_back = given_.previous.empty();
    output_.add_histories(job, event, credentials);
    // As in the server: clean builds, of which only the target branch's are shared, and only it fills the
    // cache.
    job.workspace = WorkspaceKind::shared;
    job.trust = {"merged", event.is_on_default_branch()
                               ? "merged"
                               : fmt::format("{} {}", event.pull_request, event.branch)};
    job.keeps_downloads = event.is_on_default_branch();
    const Report report = measure(job, checkout);
    return output_.finish(report, {report}, job.testbed, event, credentials);
  }

 private:
  /// Whatever goes wrong with the change ends up in its report, so that no older comment stands.
  static Report measure(const JobSpec& job, const CiCheckout& checkout) {
    try {
      return run_job(job, fresh_log_folder(job, CheckoutLife::one_job), ProgressLine().sink(),
                     [&](const std::string& commit) { checkout.fetch_whole(commit); });
    } catch (const std::runtime_error& error) {
      Report report = error_report(job.revision, job.testbed, {.message = error.what()});
      report.shard = job.shard;
      report.arguments = {job.arguments()};
      return report;
    }
  }

  LocalJob local_;
  CiOutput output_;
  Sides<std::string> given_;
};

}  // namespace

Action define_ci(CLI::App& command) {
  return action_of<CiCommand>(command);
}

}  // namespace benchgate::cli
