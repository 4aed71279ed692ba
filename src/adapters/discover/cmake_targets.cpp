#include "adapters/discover/cmake_targets.hpp"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "adapters/discover/cpp_sources.hpp"
#include "core/system/process.hpp"
#include "core/util/error.hpp"
#include "core/util/json.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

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

std::optional<BenchmarkTarget> benchmarks_of(const Survey& survey, const fs::path& source,
                                             const Json& target) {
  std::string code;
  for (const Json& file : member(target, "sources"))
    code += survey.text_of(source / text_member(file, "path")) + '\n';
  const auto written_for = harness_in_source(code);
  // Those two are only headers. Their programs may link another harness without using it.
  const auto tool =
      written_for == Tool::primbench || written_for == Tool::catch2 ? written_for : tool_linked_by(target);
  if (!tool) return std::nullopt;
  return BenchmarkTarget{text_member(target, "name"), *tool,
                         text_member(target.at("artifacts").at(0), "path"),
                         tool == Tool::catch2 ? catch2_test_spec(code) : ""};
}

/// CMake goes on after most errors, so the end of its output shows their consequences, and not the cause.
std::string first_cmake_error(const std::string& log) {
  constexpr std::size_t most_lines = 20;
  const std::size_t start = log.find("CMake Error");
  if (start == std::string::npos) return log_tail(log);
  // A download that fails says why just before.
  const std::size_t fatal = log.rfind("\nfatal: ", start);
  std::string text =
      fatal == std::string::npos ? "" : log.substr(fatal + 1, log.find('\n', fatal + 1) - fatal);
  const auto lines = split(std::string_view(log).substr(start), '\n');
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines) && !lines[i].starts_with("Call Stack") &&
                          (i == 0 || lines[i].empty() || lines[i].starts_with(' '));
       ++i)
    text += lines[i] + '\n';
  return log_tail(text);
}

/// A library that is built along with the project brings its own tests and examples. `folder` is the
/// target's, within the build.
bool is_projects_own(const Json& model, const Json& entry, const fs::path& folder) {
  const std::size_t project = entry.at("projectIndex");
  const std::string name = lower_case(text_member(model.at("projects").at(project), "name"));
  const bool is_library = project != 0 && (name == "benchmark" || name == "nvbench" || name == "catch2");
  return !is_library && !is_vendored(folder / "");
}

}  // namespace

std::vector<BenchmarkTarget> benchmark_targets(const Survey& survey, const fs::path& source,
                                               const fs::path& build,
                                               const std::vector<std::string>& options) {
  const fs::path api = build / ".cmake/api/v1";
  fs::create_directories(api / "query");
  write_file_atomically(api / "query/codemodel-v2", "");
  Command configure{{"cmake", "-S", source, "-B", build}};
  configure.arguments.insert(configure.arguments.end(), options.begin(), options.end());
  if (const Completion done = run_process(configure); !done.succeeded()) {
    throw InputError(fmt::format(
        "cmake {} in {}, with {}:\n{}\nMend that, or pass what the project needs, as in: benchgate init -D "
        "CMAKE_PREFIX_PATH=/opt/libs",
        done.describe(),
        source == survey.root / "" ? "the top folder" : source.lexically_relative(survey.root).string(),
        fmt::join(options, " "), trim(first_cmake_error(done.log))));
  }
  const Json model = code_model(api / "reply");
  std::vector<BenchmarkTarget> targets;
  for (const Json& entry : model.at("targets")) {
    const Json target = read_reply(api / "reply" / text_member(entry, "jsonFile"));
    if (text_member(target, "type") != "EXECUTABLE" ||
        !is_projects_own(model, entry, text_member(target.at("paths"), "build")))
      continue;
    if (auto found = benchmarks_of(survey, source, target)) {
      found->program = build / found->program;
      targets.push_back(std::move(*found));
    }
  }
  return targets;
}

}  // namespace benchgate
