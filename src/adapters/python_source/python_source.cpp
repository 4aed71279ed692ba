#include "adapters/python_source/python_source.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/system/process.hpp"
#include "core/util/error.hpp"
#include "core/util/json.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::chrono::minutes reading_timeout{5};

Json ask_python(const char* question, const OrderedJson& request) {
  const auto python = find_on_path("python3", environment_variable("PATH").value_or(""));
  if (!python) throw InputError("there is no python3 on PATH");
  const std::map<std::string, std::string_view> modules{
#include "python_source_modules.inc"
  };
  const TemporaryFolder folder;
  for (const auto& [name, text] : modules) write_file_atomically(folder.path() / name, text);
  write_file_atomically(folder.path() / "request.json", dump_compact(request));
  // Isolated, and in a folder of its own, so that no sitecustomize or .pth file of the project can run.
  const Completion done = run_process(
      {.arguments = {fs::absolute(*python).string(), "-I", "-S", "-B", ".", question, "request.json"},
       .folder = folder.path(),
       .timeout = reading_timeout});
  if (done.succeeded()) return parse_json(done.output);
  const std::vector<std::string> lines = split(trim(done.log), '\n');
  throw InputError(fmt::format("python3 {}{}", done.describe(),
                               lines.empty() ? "" : ": " + abbreviate(printable(lines.back()), 300)));
}

std::vector<std::string> texts_in(const Json& object, const char* key) {
  return object.at(key).get<std::vector<std::string>>();
}

}  // namespace

TimerScripts find_timer_scripts(const fs::path& root, const std::vector<std::string>& files,
                                const std::vector<std::string>& folders) {
  const Json reply = ask_python("scripts", {{"root", root.string()}, {"files", files}, {"folders", folders}});
  TimerScripts found{.unreadable = texts_in(reply, "unreadable")};
  for (const Json& script : reply.at("scripts")) {
    found.scripts.push_back({.file = text_member(script, "file"),
                             .tool = script.at("runs_perf_report").get<bool>() ? Tool::triton : Tool::timers,
                             .needs_pytest = script.at("needs_pytest").get<bool>(),
                             .needs_launcher = script.at("needs_launcher").get<bool>(),
                             .module = text_member(script, "module"),
                             .folders = texts_in(script, "folders"),
                             .timers = texts_in(script, "timers"),
                             .required_arguments = texts_in(script, "required_arguments"),
                             .installs_packages = script.at("installs_packages").get<bool>(),
                             .install_option = text_member(script, "install_option"),
                             .distributions = texts_in(script, "distributions")});
  }
  return found;
}

ImportSelection select_by_imports(const std::vector<SideSources>& sides,
                                  const std::vector<std::string>& changed, const std::string& folder) {
  OrderedJson request{{"changed", changed}, {"folder", folder}, {"sides", OrderedJson::array()}};
  for (const SideSources& side : sides) {
    OrderedJson files = OrderedJson::array();
    for (const auto& [path, file] : side.files)
      files.push_back(OrderedJson::array({path, file.mode, file.id, fs::absolute(file.place).string()}));
    OrderedJson suites = OrderedJson::array();
    for (const SuiteCommands& suite : side.suites)
      suites.push_back({{"name", suite.name}, {"run", suite.run}, {"setup", suite.setup}});
    request["sides"].push_back({{"files", std::move(files)}, {"suites", std::move(suites)}});
  }
  const Json reply = ask_python("imports", request);
  return {.unaffected = texts_in(reply, "unaffected"),
          .unreached_file = text_member(reply, "unreached_file"),
          .doubts = reply.at("doubts").get<std::map<std::string, std::string>>()};
}

}  // namespace benchgate
