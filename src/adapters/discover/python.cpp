#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

#include "adapters/discover/discover.hpp"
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
  static const RE2 takes_fixture(R"((?m)^\s*def test\w*\((?:[^)]*[\s,])?benchmark\s*[,):])");
  std::vector<Proposal> proposals;
  std::vector<fs::path> pytest_files;
  std::set<fs::path> taken;
  for (const fs::path& file : survey.files_named("*.py")) {
    if (file.string().find("site-packages/") != std::string::npos) continue;
    const std::string text = survey.text_of(file);
    if (RE2::PartialMatch(text, takes_fixture)) {
      pytest_files.push_back(file);
      taken.insert(file);
    } else if (auto proposal = bindings_proposal(file, text)) {
      proposals.push_back(std::move(*proposal));
      taken.insert(file);
    }
  }
  if (!pytest_files.empty()) proposals.push_back(pytest_proposal(pytest_files));
  for (const fs::path& config : survey.files_named("asv.conf.json*")) {
    if (config.extension() != ".json" && config.extension() != ".jsonc") continue;
    proposals.push_back({.found = "asv: " + config.string() + ", in the existing environment",
                         .tool = Tool::asv,
                         .name = "asv",
                         .run = "asv run --python=same --config " + shell_word(config)});
  }
  const PythonLayout layout = python_layout(survey);
  for (Proposal& proposal : proposals) {
    proposal.build = layout.build;
    proposal.run.insert(0, layout.search_path());
  }
  std::ranges::move(script_proposals(survey, layout, taken), std::back_inserter(proposals));
  return proposals;
}

}  // namespace benchgate
