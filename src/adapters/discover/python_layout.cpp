#include "adapters/discover/python_layout.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string normal_distribution_name(const std::string& name) {
  return replace_all(replace_all(lower_case(name), "-", "_"), ".", "_");
}

}  // namespace

std::string PythonLayout::search_path(const std::vector<std::string>& more_folders) const {
  static const RE2 special_in_quotes(R"([\\"$`])");
  std::string path;
  for (const auto* list : {&more_folders, &folders}) {
    for (std::string folder : *list) {
      RE2::GlobalReplace(&folder, special_in_quotes, R"(\\\0)");
      path += fmt::format("{}$PWD{}{}", path.empty() ? "" : ":", folder.empty() ? "" : "/", folder);
    }
  }
  return fmt::format("PYTHONPATH=\"{}${{PYTHONPATH:+:$PYTHONPATH}}\" ", path);
}

PythonLayout python_layout(const Survey& survey) {
  static const RE2 builds_wheel(
      R"(build-backend\s*=\s*["'](?:scikit_build_core|mesonpy|maturin|py_build_cmake)|(?m:^)backend-path\s*=)");
  static const RE2 package_in(R"((src|python|lib)/[^/]+/__init__\.py|(src)/[^/]+\.py)");
  if (RE2::PartialMatch(survey.text_of("pyproject.toml"), builds_wheel)) {
    const std::string folder = std::string(proposed_build_folder) + "/python";
    return {
        "python3 -m pip install --quiet --no-deps --no-build-isolation --upgrade --target " + folder + " .",
        {folder},
        true};
  }
  PythonLayout layout{.build = extension_build(survey, {})};
  for (const fs::path& file : survey.files_named("*.py")) {
    std::string folder;
    std::string loose;
    if (RE2::FullMatch(file.string(), package_in, &folder, &loose)) {
      layout.folders.push_back(folder + loose);
      break;
    }
  }
  layout.folders.emplace_back();
  return layout;
}

bool is_python_project(const Survey& survey, const fs::path& folder) {
  static const RE2 declares_package(R"((?m)^\s*\[(?:project|tool\.poetry|build-system|metadata)\])");
  static const RE2 calls_setup(R"(\b(?:setuptools|distutils|skbuild)\b)");
  return RE2::PartialMatch(survey.text_of(folder / "pyproject.toml"), declares_package) ||
         RE2::PartialMatch(survey.text_of(folder / "setup.cfg"), declares_package) ||
         RE2::PartialMatch(survey.text_of(folder / "setup.py"), calls_setup);
}

std::string extension_build(const Survey& survey, const fs::path& folder) {
  static const RE2 builds_in_place("ext_modules|ext-modules|cythonize|rust_extensions");
  if (!RE2::PartialMatch(survey.text_of(folder / "setup.py") + survey.text_of(folder / "pyproject.toml"),
                         builds_in_place))
    return {};
  // Such a script also makes what the package needs to run from its sources, such as links to headers.
  static const RE2 builds(R"(setup\.py +build)");
  static const RE2 installs(R"(\binstall\b|setup\.py +develop)");
  const std::string develop = survey.text_of(folder / "develop.sh");
  if (RE2::PartialMatch(develop, builds) && !RE2::PartialMatch(develop, installs))
    return command_in(folder, "bash develop.sh");
  // --force, since setuptools does not notice a changed header.
  return command_in(folder,
                    survey.has(folder / "setup.py")
                        ? "python3 setup.py build_ext --inplace --force"
                        : "python3 -c 'import setuptools; setuptools.setup()' build_ext --inplace --force");
}

std::string metadata_command(const Survey& survey, const std::vector<std::string>& distributions) {
  static const RE2 names(R"re((?im)(?:^|[\s(,])(?:package_)?name\s*=\s*["']?([\w.-]+))re");
  static const RE2 versions(R"re((?m)(?:^|[\s(,])version\s*=\s*["']?(\d[\w.+]*))re");
  if (distributions.empty()) return {};
  for (const char* file : {"pyproject.toml", "setup.cfg", "setup.py"}) {
    const std::string text = survey.text_of(file);
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, names, &name);) {
      name = normal_distribution_name(name);
      if (std::ranges::count(distributions, name, normal_distribution_name) == 0) continue;
      std::string version = "0";
      RE2::PartialMatch(text, versions, &version);
      // Written directly, since asking the build backend may need the network.
      return fmt::format(
          R"(mkdir -p {0}.egg-info && printf 'Name: {0}\nVersion: {1}\n' > {0}.egg-info/PKG-INFO)", name,
          version);
    }
  }
  return {};
}

}  // namespace benchgate
