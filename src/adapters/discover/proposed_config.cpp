#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "adapters/discover/discover.hpp"
#include "core/util/enum_names.hpp"
#include "core/util/json.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view example_rule = R"(
# A change of more than 2% is reported. `benchgate calibrate` shows which benchmarks need more room.
# [[rule]]
# match = "latency/*"
# threshold = "10%"
)";

/// A JSON string is a TOML one too. Commands with double quotes are easier to read in a literal string.
std::string toml_string(const std::string& text) {
  const bool is_literal =
      text.find('"') != std::string::npos && text == printable(text) && text.find("'''") == std::string::npos;
  if (is_literal) return "'''" + text + "'''";
  return dump_compact(text);
}

/// Two build systems may have targets of one name.
std::string distinct_name(const Proposal& proposal, std::set<std::string>& taken) {
  for (int attempt = 1;; ++attempt) {
    const std::string name = proposal.name + (attempt == 1 ? "" : fmt::format("-{}", attempt));
    std::set<std::string> names;
    for (const std::string& target : proposal.each.empty() ? std::vector{name} : proposal.each)
      names.insert(replace_all(name, "{target}", target));
    taken.merge(names);
    if (names.empty()) return name;
  }
}

}  // namespace

std::string proposed_config(const std::vector<Proposal>& proposals, const std::vector<std::string>& remarks) {
  std::string text = "# Commands run through sh, in this folder of a copy of the repository.\n";
  const auto add = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("{} = {}\n", key, toml_string(value));
  };
  std::set<std::string> taken;
  for (const Proposal& proposal : proposals) {
    text += fmt::format("\n# {}\n[[suite]]\n", printable(proposal.found));
    add("name", distinct_name(proposal, taken));
    if (!proposal.each.empty()) {
      text += "each = [\n";
      for (const std::string& target : proposal.each) text += fmt::format("  {},\n", toml_string(target));
      text += "]\n";
    }
    add("prepare", proposal.prepare);
    add("build", proposal.build);
    add("run", proposal.run);
    if (proposal.pattern.empty()) add("tool", std::string(name_of(proposal.tool)));
    if (!proposal.pattern.empty()) text += fmt::format("pattern = '{}'\n", proposal.pattern);
    std::vector<std::string> paths(proposal.paths.size());
    std::ranges::transform(proposal.paths, paths.begin(), toml_string);
    if (!paths.empty()) text += fmt::format("paths = [{}]\n", fmt::join(paths, ", "));
    std::vector<std::string> timers(proposal.timers.size());
    std::ranges::transform(proposal.timers, timers.begin(), toml_string);
    if (!timers.empty()) text += fmt::format("timers = [{}]\n", fmt::join(timers, ", "));
    if (proposal.when != When::always) add("when", std::string(name_of(proposal.when)));
  }
  if (!remarks.empty()) text += '\n';
  for (const std::string& remark : remarks) text += fmt::format("# {}\n", printable(remark));
  return text += example_rule;
}

}  // namespace benchgate
