#include "measure/session/mount_hints.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>
#include <re2/re2.h>

#include "core/system/sandbox.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::set<std::string> matches_in(const std::string& text, const RE2& pattern) {
  std::set<std::string> found;
  re2::StringPiece rest(text);
  for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) found.insert(match);
  return found;
}

/// The whole installation, since a program needs the libraries beside its folder.
fs::path installation_of(const fs::path& program) {
  const fs::path folder = program.parent_path();
  const bool is_inner = folder.filename() == "bin" || folder.filename() == "shims";
  const fs::path above = folder.parent_path();
  return is_inner && above != above.root_path() && above != environment_variable("HOME").value_or("")
             ? above
             : folder;
}

}  // namespace

std::string mount_hints(const std::string& script, const std::string& log, const std::string& search_path,
                        const std::vector<std::string>& mounts) {
  static const RE2 word(R"((?:^|[\s;&|(])([\w.+-]+)(?:$|[\s;&|)]|\b))");
  static const RE2 missing(R"((?m)([^\s:'"‘]+)['’]?: (?:command )?(?:not found|bad interpreter))");
  std::set<std::string> names = matches_in(replace_all(script, " ", "  "), word);
  names.merge(matches_in(log_tail(log), missing));
  std::map<fs::path, std::string> programs_by_folder;
  for (const std::string& name : names) {
    // A path is not looked up, since the answer would tell a fork's code what this machine has.
    const bool is_path = name.find('/') != std::string::npos;
    const auto found = is_path ? std::optional<fs::path>(name) : find_on_path(name, search_path);
    if (!found || !found->is_absolute()) continue;
    // A virtual environment's Python is a link to another installation.
    for (const fs::path& program : {*found, is_path ? *found : fs::canonical(*found)}) {
      if (!is_visible(program, {.toolchain = mounts}))
        programs_by_folder.try_emplace(installation_of(program), name);
    }
  }
  std::string hints;
  for (const auto& [folder, name] : programs_by_folder) {
    hints += fmt::format(
        "\nbenchgate: the sandbox does not show {0}, which has {1}. Add --mount {0}, or in the server add "
        "\"{0}\" to the testbed's mounts.",
        printable(folder.string()), printable(name));
  }
  return hints;
}

}  // namespace benchgate
