#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "discover/discover.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "system/process.hpp"

namespace benchgate {
namespace {

Json cargo_packages(const fs::path& folder) {
  const Completion done =
      run_process({{"cargo", "metadata", "--no-deps", "--offline", "--format-version=1"}, folder});
  if (!done.succeeded())
    throw InputError(fmt::format("cargo metadata {}:\n{}\nMend that, and try again.", done.describe(),
                                 trim(log_tail(done.log))));
  return parse_json(done.output).at("packages");
}

Proposal cargo_bench(const fs::path& folder, const Json& package, const Json& target, bool is_criterion) {
  const std::string name = text_member(target, "name");
  std::string bench = fmt::format("cargo bench --offline --package {} --bench {}",
                                  shell_word(text_member(package, "name")), shell_word(name));
  for (const Json& feature : member(target, "required-features"))
    bench += " --features " + shell_word(feature.get<std::string>());
  // Many short processes tell more than one long one.
  const char* flags =
      is_criterion ? " -- --noplot --warm-up-time 1 --measurement-time 1 --nresamples 2000" : "";
  return {.found = fmt::format("Cargo: the {} benchmark {}", is_criterion ? "Criterion" : "libtest", name),
          .tool = is_criterion ? Tool::criterion : Tool::cargo,
          .name = name,
          .prepare = command_in(folder, "cargo fetch"),
          .build = command_in(folder, bench + " --no-run"),
          .run = command_in(folder, bench + flags)};
}

}  // namespace

std::vector<Proposal> discover_cargo(const Survey& survey) {
  const std::vector<fs::path> manifests = survey.files_named("Cargo.toml");
  if (manifests.empty()) return {};
  const fs::path folder = manifests.front().parent_path();
  std::vector<Proposal> proposals;
  for (const Json& package : cargo_packages(survey.root / folder)) {
    for (const Json& target : package.at("targets")) {
      if (target.at("kind") != Json::array({"bench"})) continue;
      const std::string code = survey.text_of(text_member(target, "src_path"));
      const bool is_criterion = code.find("criterion") != std::string::npos;
      if (is_criterion || code.find("Bencher") != std::string::npos)
        proposals.push_back(cargo_bench(folder, package, target, is_criterion));
    }
  }
  return proposals;
}

}  // namespace benchgate
