#include "measure/workspace/stale_build.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/util/glob.hpp"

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

}  // namespace

bool needs_clean_build(const SourceChanges& changes, const std::string& commands, const std::string& folder) {
  return !changes.deleted.empty() || std::ranges::any_of(changes.written, [&](const std::string& path) {
    return describes_build(path, commands, folder);
  });
}

}  // namespace benchgate
