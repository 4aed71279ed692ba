#include "app/arguments/findings.hpp"
#include "app/ci_job/credentials.hpp"
#include "app/cli/lineage.hpp"
#include "app/cli/repository_option.hpp"
#include "core/model/repository_name.hpp"
#include "core/system/git.hpp"
#include "core/system/interrupt.hpp"
#include "core/util/text.hpp"
#include "measure/job/diagnosis.hpp"
#include "measure/plan/project_files.hpp"
#include "measure/workspace/search_paths.hpp"
#include "reporting/forge/access.hpp"

namespace benchgate::cli {
namespace {

std::vector<Finding> examine_project(const Git& repository) {
  const auto folder = working_project_folder(repository, current_folder_in(repository));
  if (!folder) {
    return {{project_file, Finding::Level::warning,
             "there is none in this folder or above it; " + missing_project_advice(repository)}};
  }
  const std::string file = printable(project_file_in(*folder));
  Project project;
  std::vector<Finding> findings{finding_of(file, [&] {
    project = working_project(repository, *folder).value();
    return counted(project.suites.size(), "suite");
  })};
  for (const std::string& warning : project.warnings)
    findings.push_back({file, Finding::Level::warning, warning});
  for (Finding& finding : SearchPaths(repository, {}, {}).examine(project))
    findings.push_back(std::move(finding));
  return findings;
}

Finding examine_forge(const std::string& repository) {
  const auto access = read_credentials(surrounding_repository()).forge;
  if (!access && environment_variable("GITHUB_TOKEN"))
    return {"forge", Finding::Level::warning,
            "not checked; there is no origin, so name its API in $GITHUB_API_URL"};
  if (!access)
    return {"forge", Finding::Level::ok, "local runs need none; to check a token, set $GITHUB_TOKEN"};
  if (repository.empty())
    return {"forge", Finding::Level::warning, "not checked; name it with --repository OWNER/NAME"};
  return finding_of("forge", [&] {
    check_access(*access, repository);
    return "$GITHUB_TOKEN may write to " + repository;
  });
}

class DoctorCommand {
 public:
  explicit DoctorCommand(CLI::App& command) {
    add_repository_option(command, repository_, "Where $GITHUB_TOKEN is tried; by default, origin");
    command.footer(
        "For a server's forge and testbeds, run: benchgate-server --config FILE doctor\n\n"
        "Example:\n  benchgate doctor");
  }

  int operator()() {
    catch_interrupts();
    std::vector<Finding> findings{examine_git(), examine_sandbox(false), examine_gpu("GPU", {})};
    try {
      const Git git = Git::containing(".");
      for (Finding& finding : examine_project(git)) findings.push_back(std::move(finding));
      if (repository_.empty()) repository_ = repository_name_in(git.origin_url().value_or("")).value_or("");
    } catch (const std::runtime_error& error) {
      findings.push_back({project_file, Finding::Level::warning, error.what()});
    }
    findings.push_back(examine_forge(repository_));
    return print_findings(findings);
  }

 private:
  std::string repository_;
};

}  // namespace

Action define_doctor(CLI::App& command) {
  return action_of<DoctorCommand>(command);
}

}  // namespace benchgate::cli
