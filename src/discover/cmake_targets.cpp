#include "discover/cmake_targets.hpp"

#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "discover/discover.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "system/process.hpp"

namespace benchgate {
namespace {

Json read_reply(const fs::path& file) {
  return parse_json(read_file(file, limits::result_file_bytes));
}

Json code_model(const fs::path& replies) {
  for (const fs::directory_entry& file : fs::directory_iterator(replies)) {
    if (file.path().filename().string().starts_with("codemodel-v2-"))
      return read_reply(file).at("configurations").at(0);
  }
  throw InputError("CMake did not describe the project; install CMake 3.14 or later");
}

std::optional<Tool> tool_linked_by(const Json& target) {
  static const RE2 library(R"((?:^|/lib|^lib|^-l)(nvbench|benchmark)(?:_main)?(?:\.a|\.so[.\d]*)?"?$)");
  std::optional<Tool> tool;
  for (const Json& fragment : member(member(target, "link"), "commandFragments")) {
    std::string name;
    if (!RE2::PartialMatch(text_member(fragment, "fragment"), library, &name)) continue;
    if (name == "nvbench") return Tool::nvbench;
    tool = Tool::googlecpp;
  }
  return tool;
}

/// A library that is built along with the project brings its own tests and examples. `folder` is the
/// target's, within the build.
bool is_projects_own(const Json& model, const Json& entry, const fs::path& folder) {
  const std::size_t project = entry.at("projectIndex");
  const std::string name = lower_case(text_member(model.at("projects").at(project), "name"));
  const bool is_library = project != 0 && (name == "benchmark" || name == "nvbench");
  return !is_library && !is_vendored(folder / "");
}

}  // namespace

std::vector<BenchmarkTarget> benchmark_targets(const fs::path& source, const fs::path& build,
                                               const std::vector<std::string>& options) {
  const fs::path api = build / ".cmake/api/v1";
  fs::create_directories(api / "query");
  write_file_atomically(api / "query/codemodel-v2", "");
  Command configure{{"cmake", "-S", source, "-B", build}};
  configure.arguments.insert(configure.arguments.end(), options.begin(), options.end());
  if (const Completion done = run_process(configure); !done.succeeded()) {
    throw InputError(fmt::format(
        "cmake {}:\n{}\nPass what the project needs, as in: benchgate init -D CMAKE_PREFIX_PATH=/opt/libs",
        done.describe(), trim(log_tail(done.log))));
  }
  const Json model = code_model(api / "reply");
  std::vector<BenchmarkTarget> targets;
  for (const Json& entry : model.at("targets")) {
    const Json target = read_reply(api / "reply" / text_member(entry, "jsonFile"));
    const auto tool = text_member(target, "type") == "EXECUTABLE" ? tool_linked_by(target) : std::nullopt;
    if (tool && is_projects_own(model, entry, text_member(target.at("paths"), "build")))
      targets.push_back(
          {text_member(target, "name"), *tool, build / text_member(target.at("artifacts").at(0), "path")});
  }
  return targets;
}

}  // namespace benchgate
