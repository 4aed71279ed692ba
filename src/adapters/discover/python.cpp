#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

#include "adapters/discover/discover.hpp"
#include "adapters/formats/heading.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// What makes a side import its own package, whatever the environment has installed.
struct PythonLayout {
  std::string build;
  /// To stand before a command.
  std::string search_path;
};

PythonLayout python_layout(const Survey& survey) {
  static const RE2 builds_in_place("ext_modules|ext-modules|cythonize|rust_extensions");
  static const RE2 builds_wheel(
      R"(build-backend\s*=\s*["'](?:scikit_build_core|mesonpy|maturin|py_build_cmake))");
  static const RE2 package_in(R"((src|python|lib)/[^/]+/__init__\.py|(src)/[^/]+\.py)");
  const std::string project = survey.text_of("pyproject.toml");
  PythonLayout layout;
  std::string folder;
  if (RE2::PartialMatch(project, builds_wheel)) {
    folder = std::string(proposed_build_folder) + "/python";
    layout.build =
        "python3 -m pip install --quiet --no-deps --no-build-isolation --upgrade --target " + folder + " .";
  } else {
    for (const fs::path& file : survey.files_named("*.py")) {
      std::string loose;
      if (RE2::FullMatch(file.string(), package_in, &folder, &loose)) {
        folder += loose;
        break;
      }
    }
    // --force, since setuptools does not notice a changed header.
    if (RE2::PartialMatch(survey.text_of("setup.py") + project, builds_in_place)) {
      layout.build = survey.has("setup.py")
                         ? "python3 setup.py build_ext --inplace --force"
                         : "python3 -c 'import setuptools; setuptools.setup()' build_ext --inplace --force";
    }
  }
  const std::string own = folder.empty()                                ? "$PWD"
                          : !layout.build.starts_with("python3 -m pip") ? "$PWD/" + folder + ":$PWD"
                                                                        : "$PWD/" + folder;
  layout.search_path = fmt::format("PYTHONPATH=\"{}${{PYTHONPATH:+:$PYTHONPATH}}\" ", own);
  return layout;
}

/// What a script's labels leave open, as a sentence to add to what was found.
std::string direction_advice(const std::string& script) {
  static const RE2 label(R"re(ylabel\s*=\s*(?:"([^"\n]*)"|'([^'\n]*)'))re");
  bool is_clear = script.find("ylabel") != std::string::npos;
  re2::StringPiece rest(script);
  for (std::string first, second; RE2::FindAndConsume(&rest, label, &first, &second);)
    is_clear = is_clear && read_heading(first + second).better;
  return is_clear
             ? ""
             : R"(. Does it return a time or a rate? Its ylabel does not say, so add metrics = ["value:lower"] or ["value:higher"])";
}

std::optional<Proposal> script_proposal(const fs::path& file, const std::string& text) {
  static const RE2 triton(R"((?m)^[^#\n]*\bperf_report\()");
  static const RE2 runs(R"((?m)^[^#\n]*\.run\()");
  static const RE2 nvbench(R"((?m)^[^#\n]*\brun_all_benchmarks\()");
  static const RE2 google(R"((?m)^\s*(?:import|from) google_benchmark\b(?s:.*)\bmain\()");
  Proposal proposal{
      .name = fs::path(file).replace_extension().string(),
      .run = "python3 " + shell_word((file.string().starts_with('-') ? "./" : "") + file.string())};
  if (RE2::PartialMatch(text, triton) && RE2::PartialMatch(text, runs)) {
    proposal.tool = Tool::triton;
  } else if (RE2::PartialMatch(text, nvbench)) {
    proposal.tool = Tool::nvbench;
  } else if (!RE2::PartialMatch(text, google)) {
    return std::nullopt;
  }
  proposal.found = fmt::format("{}: {}{}", harness_title(proposal.tool), file.string(),
                               proposal.tool == Tool::triton ? direction_advice(text) : "");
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
  for (const fs::path& file : survey.files_named("*.py")) {
    if (file.string().find("site-packages/") != std::string::npos) continue;
    const std::string text = survey.text_of(file);
    if (RE2::PartialMatch(text, takes_fixture)) {
      pytest_files.push_back(file);
    } else if (auto proposal = script_proposal(file, text)) {
      proposals.push_back(std::move(*proposal));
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
  const PythonLayout layout = proposals.empty() ? PythonLayout{} : python_layout(survey);
  for (Proposal& proposal : proposals) {
    proposal.build = layout.build;
    proposal.run.insert(0, layout.search_path);
  }
  return proposals;
}

}  // namespace benchgate
