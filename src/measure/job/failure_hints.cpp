#include "measure/job/failure_hints.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/secrets.hpp"
#include "core/util/text.hpp"

namespace benchgate {

std::vector<std::string> failure_hints(const std::vector<Problem>& problems, const std::vector<Suite>& suites,
                                       const SandboxSpec& sandbox) {
  std::set<std::string> withheld;
  bool lacked_network = false;
  for (const Problem& problem : problems) {
    if (!problem.side) continue;
    lacked_network |=
        problem.step == Step::prepare && sandbox.mode != SandboxMode::off && !sandbox.prepare_has_network;
    const auto suite = std::ranges::find(suites, problem.suite, &Suite::name);
    const Environment passed = suite == suites.end() ? Environment{} : passed_secrets(suite->pass_env);
    for (const auto& [name, value] : withheld_variables()) {
      if (!passed.contains(name)) withheld.insert(printable(name));
    }
  }
  std::vector<std::string> hints;
  if (!withheld.empty()) {
    hints.push_back(fmt::format(
        "These secret variables were withheld from the commands: {}.{}", fmt::join(withheld, ", "),
        withheld.size() > own_credentials().size()
            ? " If a suite needs one, list it in that suite's pass_env on the target branch."
            : ""));
  }
  if (lacked_network) {
    hints.emplace_back(
        "A fork's prepare command has no network, only what the default branch left in {cache}. The server's "
        "operator can allow it with fork_network = true under [sandbox].");
  }
  return hints;
}

}  // namespace benchgate
