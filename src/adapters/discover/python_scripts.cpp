#include "adapters/discover/python_scripts.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <re2/re2.h>

#include "adapters/formats/heading.hpp"
#include "adapters/python_source/python_source.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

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

std::vector<TimerScript> timer_scripts(const Survey& survey, const PythonLayout& layout) {
  std::vector<std::string> files;
  for (const fs::path& file : survey.files_named("*.py")) {
    if (file.string().find("site-packages/") == std::string::npos) files.push_back(file.string());
  }
  if (files.empty()) return {};
  survey.progress("Reading " + counted(files.size(), "Python file"));
  try {
    // A package that the build installs must not be hidden by its sources.
    TimerScripts found = find_timer_scripts(
        survey.root, files,
        layout.is_installed ? std::vector<std::string>{"", "src", "python"} : layout.folders);
    for (const std::string& file : found.unreadable)
      survey.remark(fmt::format("Left out {}, which this machine's python3 cannot parse.", file));
    return std::move(found.scripts);
  } catch (const InputError& error) {
    survey.remark(fmt::format("Python scripts were not looked for, because {}.", error.what()));
    return {};
  }
}

std::string without_extension(const TimerScript& script) {
  return fs::path(script.file).replace_extension().string();
}

/// `file` is a word for sh.
std::string script_command(const TimerScript& script, const std::string& file, const PythonLayout& layout) {
  const std::string path = script.file.starts_with('-') ? "./" + file : file;
  std::string command = layout.search_path(script.folders);
  command += script.needs_pytest     ? "pytest " + path
             : script.module.empty() ? "python3 " + path
                                     : "python3 -m " + shell_word(script.module);
  for (const std::string& argument : script.required_arguments) command += ' ' + argument;
  return script.install_option.empty() ? command : command + ' ' + shell_word(script.install_option) + " ''";
}

std::string install_warning(const TimerScript& script) {
  return fmt::format(
      "Warning: {} can install packages, which would change the environment of both sides. {}", script.file,
      script.install_option.empty() ? "Read it before you run it."
                                    : fmt::format("{} '' appears to stop that.", script.install_option));
}

/// A subfolder's package may have extensions of its own.
std::string script_build(const Survey& survey, const TimerScript& script, const PythonLayout& layout) {
  std::set<fs::path> folders(script.folders.begin(), script.folders.end());
  folders.insert(fs::path(script.file).parent_path());
  folders.erase(fs::path());
  std::string build = layout.build;
  for (const fs::path& folder : folders) {
    if (const std::string own = extension_build(survey, folder); !own.empty())
      build += fmt::format("{}({})", build.empty() ? "" : " && ", own);
  }
  return build;
}

/// With its last slash, unless it is the root.
std::string common_folder(const std::vector<TimerScript>& scripts) {
  std::string common = scripts.front().file;
  for (const TimerScript& script : scripts)
    common.erase(std::ranges::mismatch(common, script.file).in1, common.end());
  return common.substr(0, common.rfind('/') + 1);
}

std::string what_was_found(const std::vector<TimerScript>& scripts, const std::string& folder) {
  const TimerScript& first = scripts.front();
  const std::string kind = first.tool == Tool::triton ? harness_title(first.tool) : "Timer calls";
  if (scripts.size() == 1) return kind + ": " + first.file;
  return fmt::format("{}: {}{}", kind, counted(scripts.size(), first.needs_pytest ? "test file" : "script"),
                     folder.empty() ? "" : " in " + folder.substr(0, folder.size() - 1));
}

/// For scripts whose suites differ only in the file.
Proposal shared_proposal(const Survey& survey, const std::vector<TimerScript>& scripts,
                         const PythonLayout& layout) {
  const TimerScript& first = scripts.front();
  const std::string folder = common_folder(scripts);
  Proposal proposal{.found = what_was_found(scripts, folder),
                    .tool = first.tool,
                    .name = without_extension(first),
                    .prepare = layout.is_installed ? "" : metadata_command(survey, first.distributions),
                    .build = script_build(survey, first, layout),
                    .run = script_command(first, shell_word(first.file), layout),
                    .timers = first.timers};
  if (first.tool == Tool::triton) proposal.found += direction_advice(survey.text_of(first.file));
  if (scripts.size() == 1) return proposal;
  proposal.name = folder + "{target}";
  proposal.run = script_command(first, (folder.empty() ? "" : shell_word(folder)) + "{target}.py", layout);
  for (const TimerScript& script : scripts)
    proposal.each.push_back(without_extension(script).substr(folder.size()));
  return proposal;
}

}  // namespace

std::vector<Proposal> script_proposals(const Survey& survey, const PythonLayout& layout,
                                       const std::set<fs::path>& taken) {
  std::map<std::vector<std::string>, std::vector<TimerScript>> groups;
  std::size_t count = 0;
  for (const TimerScript& script : timer_scripts(survey, layout)) {
    if (taken.contains(script.file)) continue;
    if (script.needs_launcher) {
      survey.remark(fmt::format("Left out {}, which needs a launcher such as torchrun.", script.file));
    } else if (!script.required_arguments.empty()) {
      survey.remark(fmt::format(
          R"(Left out {}, which needs {}. To measure it, add a suite with tool = "{}"{} that runs: {})",
          script.file, fmt::join(script.required_arguments, " "),
          script.tool == Tool::triton ? "triton" : "timers",
          script.timers.empty() ? ""
                                : fmt::format(R"( and timers = ["{}"])", fmt::join(script.timers, R"(", ")")),
          script_command(script, shell_word(script.file), layout)));
    } else {
      const Proposal alone = shared_proposal(survey, {script}, layout);
      // Top folders stay apart, so that a project's examples or tests are easy to delete from the file.
      groups[{script.file.substr(0, script.file.find('/') + 1), script_command(script, "", layout),
              replace_all(alone.found, script.file, ""), alone.prepare, alone.build,
              fmt::to_string(fmt::join(script.timers, " "))}]
          .push_back(script);
      ++count;
    }
    if (script.installs_packages) survey.remark(install_warning(script));
  }
  std::vector<Proposal> proposals;
  for (const auto& [key, scripts] : groups) {
    proposals.push_back(shared_proposal(survey, scripts, layout));
    if (count > 1) proposals.back().when = When::imports_changed;
  }
  return proposals;
}

}  // namespace benchgate
