#include "measure/workspace/stale_build.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <set>

#include "core/system/git.hpp"
#include "core/system/secrets.hpp"
#include "core/util/glob.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Cargo and Go are not here, since they key each object by its flags.
constexpr auto build_descriptions = std::to_array<std::string_view>({"CMakeLists.txt", "*.cmake",
                                                                     "*.cmake.in",     "CMake*Presets.json",
                                                                     "Makefile*",      "makefile",
                                                                     "GNUmakefile",    "*.mk",
                                                                     "*.make",         "make.*",
                                                                     "Make.*",         "meson.build",
                                                                     "meson.options",  "meson_options.txt",
                                                                     "configure",      "configure.ac",
                                                                     "setup.py",       "setup.cfg",
                                                                     "pyproject.toml", "xmake.lua",
                                                                     "conanfile.*",    "vcpkg.json"});

bool describes_build(const std::string& path, const std::string& commands, const std::string& folder) {
  const std::string relative = std::filesystem::path(path).lexically_relative(folder);
  const std::string name = path.substr(path.rfind('/') + 1);
  const bool is_script = name.ends_with(".sh") || name.ends_with(".bash") || name.ends_with(".py");
  return (is_script && commands.find(name) != std::string::npos) ||
         (name.find('.') == std::string::npos &&
          commands.find(relative.starts_with("../") ? relative : "./" + relative) != std::string::npos) ||
         std::ranges::any_of(build_descriptions,
                             [&](std::string_view pattern) { return name_matches(pattern, name); });
}

/// The lines of the side's build descriptions that hold one of these names.
std::string lines_that_name(const Environment& variables, const JobSpec& job, Side side,
                            const std::string& commands) {
  const Git repository(job.repository);
  const bool is_working_tree = job.uses_working_tree(side);
  const std::string& commit = job.revision[side].commit;
  const std::string listing =
      is_working_tree ? repository.run({"ls-files", "-z", "--cached", "--others", "--exclude-standard"})
                      : repository.run({"ls-tree", "-z", "-r", "--name-only", commit});
  std::vector<std::string> search{"grep", "-h", "-a", "-F", "--no-color", "--no-recurse-submodules"};
  for (const auto& [name, value] : variables) search.insert(search.end(), {"-e", name});
  search.insert(search.end(), {is_working_tree ? "--untracked" : commit, "--"});
  for (const std::string& path : split(listing, '\0')) {
    if (!path.empty() && describes_build(path, commands, job.project_folder))
      search.push_back(":(literal)" + path);
  }
  return search.back() == "--" ? "" : repository.query(search).value_or("");
}

}  // namespace

bool needs_clean_build(const SourceChanges& changes, const std::string& commands, const std::string& folder) {
  return !changes.deleted.empty() || std::ranges::any_of(changes.written, [&](const std::string& path) {
    return describes_build(path, commands, folder);
  });
}

std::string variables_fingerprint(const JobSpec& job, Side side, const std::string& commands,
                                  Environment environment) {
  if (trim(commands).empty() || job.revision[side].commit.empty() || !job.built_folder[side].empty())
    return {};
  Environment inherited = process_variables();
  for (const auto& [name, value] : withheld_variables()) inherited.erase(name);
  environment.merge(inherited);
  // The shell sets the first ones, the toolchain covers PATH, and a build is good for any of a testbed's
  // GPUs.
  std::erase_if(environment, [](const auto& variable) {
    const std::string& name = variable.first;
    return name.empty() || name == "PWD" || name == "OLDPWD" || name == "SHLVL" || name == "_" ||
           name == "PATH" || name.ends_with("_VISIBLE_DEVICES");
  });
  if (environment.empty()) return {};
  std::string text = commands + lines_that_name(environment, job, side, commands);
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  const std::vector<std::string> words = split(text, ' ');
  std::string fingerprint;
  for (const std::string& word : std::set(words.begin(), words.end())) {
    if (environment.contains(word)) fingerprint += word + '=' + environment.at(word) + '\0';
  }
  return fingerprint;
}

}  // namespace benchgate
