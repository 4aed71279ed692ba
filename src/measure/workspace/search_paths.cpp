#include "measure/workspace/search_paths.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/ranges.h>
#include <re2/re2.h>
#include <unistd.h>

#include "core/system/process.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::array python_hook{
#include "sitecustomize.inc"
};

/// Those that say where code is loaded from.
bool is_search_variable(const std::string& name) {
  static const RE2 names(
      "(?:PYTHON|NODE_|CLASS|C|GO|.*LIBRARY_|.*INCLUDE_|.*LOAD_|CMAKE_\\w+_|PKG_CONFIG_)?PATH|LD_PRELOAD|"
      "JULIA_PROJECT|PERL5LIB|RUBYLIB");
  return RE2::FullMatch(name, names);
}

/// Those that only say where the user or a tool is.
bool is_bookkeeping(const std::string& name) {
  static const RE2 names("_|PWD|OLDPWD|HOME|TMPDIR|XDG_.*|BENCHGATE_.*|DIRENV_.*|GIT_.*");
  return RE2::FullMatch(name, names);
}

fs::path hook_folder(const fs::path& build) {
  return build / "python";
}

std::string commands_of(const Suite& suite) {
  return suite.prepare + '\n' + suite.build + '\n' + suite.run;
}

[[noreturn]] void refuse_path(const std::string& source, const fs::path& path, std::string_view remedy) {
  throw InputError(
      fmt::format("{} leads to {}, in your own checkout, so both sides would use the same files; {}",
                  printable(source), printable(path.string()), remedy));
}

}  // namespace

SearchPaths::SearchPaths(const Git& checkout, fs::path cache, Environment environment)
    : checkout_(checkout), worktrees_(checkout, std::move(cache)), variables_(std::move(environment)) {
  variables_.merge(process_variables());
  for (const auto& [name, value] : variables_) {
    for (const std::string& path : split(value, ':')) {
      if (const auto inner = worktrees_.inside(path); inner && is_moved(name, *inner))
        moved_.push_back({name, *inner});
    }
  }
}

bool SearchPaths::is_tracked(const fs::path& inner) const {
  return !checkout_.query({"ls-files", "--recurse-submodules", "--", ":(literal)" + inner.string()})
              .value_or("")
              .empty();
}

bool SearchPaths::is_ignored(const fs::path& inner) const {
  return checkout_.query({"check-ignore", "--quiet", "--", "./" + inner.string()}).has_value();
}

bool SearchPaths::is_moved(const std::string& variable, const fs::path& inner) const {
  // Another variable may well name data or a log, which the sides are meant to share.
  return is_search_variable(variable) || (!is_bookkeeping(variable) && is_tracked(inner));
}

Environment SearchPaths::for_side(const fs::path& side_folder, const fs::path& build) const {
  Environment own;
  for (const Entry& entry : moved_) {
    if (own.contains(entry.variable)) continue;
    std::string value;
    // The added colon keeps an empty last entry, which means a default.
    for (const std::string& path : split(variables_.at(entry.variable) + ':', ':')) {
      const auto inner = worktrees_.inside(path);
      value += (inner && is_moved(entry.variable, *inner)
                    ? (*inner == "." ? side_folder : side_folder / *inner).string()
                    : path) +
               ':';
    }
    value.pop_back();
    own[entry.variable] = value;
  }
  // Cargo would take one side's objects for the other's.
  if (variables_.contains("CARGO_TARGET_DIR") && variables_.at("CARGO_TARGET_DIR").starts_with('/'))
    own["CARGO_TARGET_DIR"] = side_folder / "target";

  fs::create_directories(hook_folder(build));
  write_file_atomically(hook_folder(build) / "sitecustomize.py", python_hook.front());
  std::string& python_path =
      own.try_emplace("PYTHONPATH", variables_.contains("PYTHONPATH") ? variables_.at("PYTHONPATH") : "")
          .first->second;
  python_path = hook_folder(build).string() + (python_path.empty() ? "" : ":") + python_path;
  own["BENCHGATE_SIDE_FOLDER"] = fs::weakly_canonical(side_folder);
  own["BENCHGATE_BUILDS"] = fs::weakly_canonical(build.parent_path());
  own["BENCHGATE_CHECKOUTS"] = fmt::to_string(fmt::join(worktrees_.folders(), "\n"));
  return own;
}

std::string SearchPaths::mended(const std::string& command, const fs::path& build) const {
  static const RE2 assignment(R"((^|[\s;&|(])PYTHONPATH=)");
  std::string text = command;
  RE2::GlobalReplace(&text, assignment, "\\1PYTHONPATH=" + replace_all(addition(build), "\\", "\\\\"));
  return text;
}

std::string SearchPaths::addition(const fs::path& build) {
  return shell_quote(hook_folder(build).string()) + ':';
}

std::vector<std::string> SearchPaths::python_installs() const {
  const TemporaryFolder scratch;
  write_file_atomically(scratch.path() / "probe.py", python_hook.front());
  Command command = shell_command("python3 probe.py");
  command.folder = scratch.path();
  command.environment = {{"BENCHGATE_CHECKOUTS", fmt::to_string(fmt::join(worktrees_.folders(), "\n"))},
                         {"PYTHONPATH", ""}};
  command.timeout = std::chrono::minutes(1);
  const auto lines = split(run_process(command).output, '\n');
  const std::set<std::string> distinct(lines.begin(), lines.end());
  return {distinct.begin(), distinct.end()};
}

void SearchPaths::check_commands(const Suite& suite) const {
  static const RE2 absolute_path(R"re((?:^|[\s=:;(]|-[IL])(?:'(/[^']*)|"(/[^"$]*)|(/[^\s:;&|()<>'"$]*)))re");
  static const RE2 isolated_python(R"(python[\d.]* +(?:-\w+ +)*-[a-zA-Z]*[IE])");
  const std::string commands = commands_of(suite);
  re2::StringPiece rest(commands);
  for (std::string single, twice, bare; RE2::FindAndConsume(&rest, absolute_path, &single, &twice, &bare);) {
    const auto inner = worktrees_.inside(single + twice + bare);
    const fs::path path = checkout_.folder() / inner.value_or("");
    if (inner && (is_tracked(*inner) || (fs::is_regular_file(path) && ::access(path.c_str(), X_OK) == 0)))
      refuse_path("a command of " + suite.name, single + twice + bare,
                  "write the path relative to the folder of benchgate.toml");
  }
  if (RE2::PartialMatch(commands, isolated_python)) {
    for (const std::string& line : python_installs())
      refuse_path("an installed Python package", line.substr(line.find('\t') + 1),
                  "run Python without -I and -E, so that benchgate can redirect it");
  }
  check_manifests(commands);
}

/// `Pkg.develop`, and its like in Go and Rust, write the checkout's path into a file.
void SearchPaths::check_manifests(const std::string& commands) const {
  static const RE2 dependency(R"re((?m)(?:\bpath *= *"|=> *)(/[^"\n]*))re");
  std::vector<fs::path> manifests;
  for (const std::string& name :
       split(checkout_
                 .query({"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--",
                         "*Manifest*.toml", "*Project.toml", "*Cargo.toml", "*go.mod", "*go.work"})
                 .value_or(""),
             '\0'))
    manifests.push_back(checkout_.folder() / name);
  const auto variable = [&](const char* name) {
    return variables_.contains(name) ? variables_.at(name) : "";
  };
  if (commands.find("julia") != std::string::npos && commands.find("--project") == std::string::npos &&
      variable("JULIA_PROJECT").empty()) {
    const std::string depot = variable("JULIA_DEPOT_PATH").substr(0, variable("JULIA_DEPOT_PATH").find(':'));
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(
             fs::path(depot.empty() ? variable("HOME") + "/.julia" : depot) / "environments", absent))
      manifests.push_back(entry.path() / "Manifest.toml");
  }
  for (const fs::path& manifest : manifests) {
    const std::string text =
        fs::is_regular_file(manifest) ? read_file(manifest, limits::result_file_bytes) : "";
    re2::StringPiece rest(text);
    for (std::string path; RE2::FindAndConsume(&rest, dependency, &path);) {
      if (worktrees_.inside(path))
        refuse_path(
            manifest, path,
            "make that path relative, or give Julia an environment of the repository's with --project");
    }
  }
}

void SearchPaths::check_built(const fs::path& side_folder) const {
  for (const auto& [variable, inner] : moved_) {
    if (fs::exists(side_folder / inner) || !fs::exists(checkout_.folder() / inner) || !is_ignored(inner))
      continue;
    throw InputError(fmt::format(
        "{0} has {1}, which git ignores and the build does not make, so no side can have its own; "
        "have `build` make it, or take it out of {0}",
        printable(variable), printable((checkout_.folder() / inner).string())));
  }
}

std::vector<Finding> SearchPaths::examine(const Project& project) const {
  using enum Finding::Level;
  constexpr const char* subject = "search paths";
  std::vector<Finding> findings;
  for (const auto& [variable, inner] : moved_) {
    const std::string start =
        fmt::format("{} has {}", variable, (checkout_.folder() / inner).lexically_normal().string());
    findings.push_back(
        is_ignored(inner)
            ? Finding{subject, warning, start + ", which git ignores; `build` must make it on each side"}
            : Finding{subject, ok, start + "; each side gets its own"});
  }
  for (const std::string& line : python_installs()) {
    const std::string path = line.substr(line.find('\t') + 1);
    findings.push_back(
        line.starts_with("copy")
            ? Finding{subject, warning,
                      "Python has a copy of " + path +
                          ", which no side can use; install it with pip install -e"}
            : Finding{subject, ok,
                      "Python has an editable install of " + path + "; each side loads its own"});
  }
  try {
    for (const Suite& suite : project.suites) check_commands(suite);
  } catch (const InputError& error) {
    findings.push_back({subject, failed, error.what()});
  }
  if (findings.empty()) findings.push_back({subject, ok, "none leads into this checkout"});
  return findings;
}

}  // namespace benchgate
