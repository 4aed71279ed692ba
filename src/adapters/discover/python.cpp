#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

#include "adapters/discover/discover.hpp"
#include "adapters/discover/pytest_files.hpp"
#include "adapters/discover/python_projects.hpp"
#include "adapters/discover/python_scripts.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::optional<Proposal> bindings_proposal(const fs::path& file, const std::string& text) {
  static const RE2 nvbench(R"((?m)^[^#\n]*\brun_all_benchmarks\()");
  static const RE2 google(R"((?m)^\s*(?:import|from) google_benchmark\b(?s:.*)\bmain\()");
  Proposal proposal{
      .name = fs::path(file).replace_extension().string(),
      .run = "python3 " + shell_word((file.string().starts_with('-') ? "./" : "") + file.string())};
  if (RE2::PartialMatch(text, nvbench)) {
    proposal.tool = Tool::nvbench;
  } else if (!RE2::PartialMatch(text, google)) {
    return std::nullopt;
  }
  proposal.found = fmt::format("{}: {}", harness_title(proposal.tool), file.string());
  return proposal;
}

/// Files are named, since a project's own settings usually keep pytest away from its benchmarks.
Proposal pytest_proposal(const std::vector<fs::path>& files) {
  std::map<fs::path, std::vector<fs::path>> by_folder;
  for (const fs::path& file : files) by_folder[file.parent_path()].push_back(file);
  std::string run = "pytest";
  for (const auto& [folder, own] : by_folder) {
    const auto is_collected = [](const fs::path& file) {
      return file.filename().string().starts_with("test_") || file.stem().string().ends_with("_test");
    };
    // A folder of benchmarks may gain files, and a file that only one side has would stop pytest.
    if (lower_case(folder.string()).find("bench") != std::string::npos &&
        std::ranges::all_of(own, is_collected)) {
      run += ' ' + shell_word(folder);
      continue;
    }
    for (const fs::path& file : own) run += ' ' + shell_word(file);
  }
  return {.found = "pytest-benchmark: benchmarks in " + counted(files.size(), "file"),
          .tool = Tool::pytest,
          .name = "pytest",
          .run = run};
}

}  // namespace

std::vector<Proposal> discover_python(const Survey& survey) {
  const PythonProjects projects(survey);
  std::vector<Proposal> proposals;
  // Each harness starts in its project's folder, as it would for that project's own people.
  const auto add = [&](Proposal proposal, const fs::path& folder) {
    const PythonLayout layout = projects.layout_of(folder);
    proposal.name = folder / proposal.name;
    if (!folder.empty()) proposal.found += ", for " + folder.string();
    proposal.build = layout.build;
    proposal.run = command_in(folder, layout.search_path() + proposal.run);
    proposals.push_back(std::move(proposal));
  };
  std::set<fs::path> taken;
  std::map<fs::path, std::vector<fs::path>> pytest_files;
  for (const fs::path& file : pytest_benchmark_files(survey)) {
    const fs::path folder = projects.folder_of(file);
    pytest_files[folder].push_back(file.lexically_relative(folder));
    taken.insert(file);
  }
  for (const fs::path& file : survey.files_named("*.py")) {
    if (taken.contains(file) || file.string().find("site-packages/") != std::string::npos) continue;
    const fs::path folder = projects.folder_of(file);
    if (auto proposal = bindings_proposal(file.lexically_relative(folder), survey.text_of(file))) {
      add(std::move(*proposal), folder);
      taken.insert(file);
    }
  }
  for (const auto& [folder, files] : pytest_files) add(pytest_proposal(files), folder);
  for (const fs::path& file : survey.files_named("asv.conf.json*")) {
    if (file.extension() != ".json" && file.extension() != ".jsonc") continue;
    const fs::path folder = projects.folder_of(file);
    const fs::path config = file.lexically_relative(folder);
    add({.found = "asv: " + config.string() + ", in the existing environment",
         .tool = Tool::asv,
         .name = "asv",
         .run = "asv run --python=same --config " + shell_word(config)},
        folder);
  }
  // At the top, the search for scripts finds each one's packages itself. In a subfolder it cannot see them
  // all.
  const PythonLayout layout = survey.folder.empty() ? python_layout(survey) : projects.layout_of({});
  std::ranges::move(script_proposals(survey, layout, taken), std::back_inserter(proposals));
  return proposals;
}

}  // namespace benchgate
