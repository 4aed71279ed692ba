#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "adapters/discover/discover.hpp"
#include "core/system/process.hpp"
#include "core/util/error.hpp"
#include "core/util/json.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

Completion cargo_metadata(const fs::path& folder) {
  return run_process({{"cargo", "metadata", "--no-deps", "--offline", "--format-version=1"}, folder});
}

/// A library's benchmarks may be in any of its modules.
std::string rust_code_of(const Survey& survey, const Json& target, bool is_library) {
  const fs::path main_file = text_member(target, "src_path");
  if (!is_library) return survey.text_of(main_file);
  std::string code;
  for (const fs::path& file : survey.files_named("*.rs")) {
    if ((survey.root / file).string().starts_with(main_file.parent_path().string() + '/'))
      code += survey.text_of(file);
  }
  return code;
}

std::optional<Proposal> cargo_bench(const Survey& survey, const fs::path& folder, const Json& package,
                                    const Json& target) {
  static const RE2 uses_criterion(R"((?m)^[^/\n]*\bcriterion(?:::|_main!))");
  static const RE2 uses_libtest(R"((?m)^\s*(?:#\[bench\]|benchmark_main!))");
  const bool is_library = target.at("kind").front() == "lib";
  if (!is_library && target.at("kind").front() != "bench") return std::nullopt;
  const std::string code = rust_code_of(survey, target, is_library);
  const bool is_criterion = !is_library && RE2::PartialMatch(code, uses_criterion);
  if (!is_criterion && !RE2::PartialMatch(code, uses_libtest)) return std::nullopt;

  const std::string name = text_member(target, "name");
  std::string bench =
      fmt::format("cargo bench --offline --package {} {}", shell_word(text_member(package, "name")),
                  is_library ? "--lib" : "--bench " + shell_word(name));
  for (const Json& feature : member(target, "required-features"))
    bench += " --features " + shell_word(feature.get<std::string>());
  return Proposal{
      .found = fmt::format("Cargo: the {} benchmarks of {}", is_criterion ? "Criterion" : "libtest", name),
      .tool = is_criterion ? Tool::criterion : Tool::cargo,
      .name = name,
      .prepare = command_in(folder, "cargo fetch"),
      .build = command_in(folder, bench + " --no-run"),
      .run = command_in(folder, bench)};
}

}  // namespace

std::vector<Proposal> discover_cargo(const Survey& survey) {
  std::vector<Proposal> proposals;
  std::set<fs::path> seen;
  std::string first_failure;
  for (const fs::path& manifest : survey.files_named("Cargo.toml")) {
    if (seen.contains(survey.root / manifest)) continue;
    const Completion done = cargo_metadata(survey.root / manifest.parent_path());
    if (!done.succeeded()) {
      if (first_failure.empty())
        first_failure = fmt::format("cargo metadata {}:\n{}\nMend that, and try again.", done.describe(),
                                    trim(log_tail(done.log)));
      continue;
    }
    const Json workspace = parse_json(done.output);
    for (const Json& package : workspace.at("packages")) {
      if (!seen.insert(text_member(package, "manifest_path")).second) continue;
      // A workspace may reach beyond the folder that is surveyed.
      if (!is_within(text_member(package, "manifest_path"), survey.root)) continue;
      for (const Json& target : package.at("targets")) {
        if (auto proposal = cargo_bench(survey, manifest.parent_path(), package, target))
          proposals.push_back(std::move(*proposal));
      }
    }
  }
  if (proposals.empty() && !first_failure.empty()) throw InputError(first_failure);
  return proposals;
}

}  // namespace benchgate
