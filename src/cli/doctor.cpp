#include "cli/subcommands.hpp"
#include "config/project_config.hpp"
#include "measure/diagnosis.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "system/git.hpp"

namespace benchgate::cli {
namespace {

std::vector<Finding> examine_project() {
  fs::path file = project_file;
  try {
    file = Git::containing(".").folder() / project_file;
  } catch (const std::runtime_error& error) {
    return {{project_file, Finding::Level::warning, error.what()}};
  }
  if (!fs::exists(file))
    return {{project_file, Finding::Level::warning, "there is none at the top of this repository"}};
  Project project;
  std::vector<Finding> findings{finding_of(project_file, [&] {
    project = parse_project(read_file(file, limits::config_file_bytes), project_file);
    return counted(project.suites.size(), "suite");
  })};
  for (const std::string& warning : project.warnings)
    findings.push_back({project_file, Finding::Level::warning, warning});
  return findings;
}

}  // namespace

Action define_doctor(CLI::App& command) {
  command.footer(
      "For a server's forge and testbeds, run: benchgate-server --config FILE doctor\n\nExample:\n  "
      "benchgate doctor");
  return [] {
    std::vector<Finding> findings{examine_git(), examine_sandbox(false), examine_gpu("GPU", {})};
    for (Finding& finding : examine_project()) findings.push_back(std::move(finding));
    return print_findings(findings);
  };
}

}  // namespace benchgate::cli
