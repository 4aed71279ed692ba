#include <fmt/core.h>
#include <re2/re2.h>

#include "adapters/discover/discover.hpp"

namespace benchgate {
namespace {

/// Julia writes to the first depot, which lasts between jobs, and still finds what the user's own depots
/// hold.
constexpr const char* julia_depots = R"(JULIA_DEPOT_PATH={cache}/julia:"${JULIA_DEPOT_PATH:-$HOME/.julia:}")";

/// The environment is the script's own if it has one. Otherwise one is made, since a package seldom depends
/// on BenchmarkTools itself.
Proposal julia_proposal(const Survey& survey, const fs::path& script) {
  static const RE2 names_a_package(R"((?m)^uuid\s*=)");
  const fs::path folder = script.parent_path();
  const bool has_own = survey.has(folder / "Project.toml");
  const bool is_package = RE2::PartialMatch(survey.text_of("Project.toml"), names_a_package);
  const std::string environment = has_own ? folder.string() : is_package ? proposed_build_folder : ".";
  const std::string julia =
      fmt::format("{} julia --startup-file=no --project={}", julia_depots, shell_word(environment));
  return {
      .found = "Julia: " + script.string(),
      .tool = Tool::julia,
      .name = "julia",
      .prepare = fmt::format("{} -e 'using Pkg; {}{}; Pkg.precompile()'", julia,
                             is_package ? R"(Pkg.develop(path="."); )" : "",
                             !has_own && is_package ? R"(Pkg.add("BenchmarkTools"))" : "Pkg.instantiate()"),
      .run = julia + ' ' + shell_word(script)};
}

}  // namespace

std::vector<Proposal> discover_julia(const Survey& survey) {
  // JuliaGPU's scripts measure and save. PkgBenchmark's only define SUITE. The driver runs either as it is.
  static const RE2 has_benchmarks(R"((?m)^\s*(?:const\s+)?SUITE\s*=|^[^#\n]*BenchmarkTools\.save\()");
  for (const char* folder : {"perf", "benchmark", "benchmarks", "bench"}) {
    for (const char* name : {"runbenchmarks.jl", "benchmarks.jl"}) {
      const fs::path script = fs::path(folder) / name;
      if (RE2::PartialMatch(survey.text_of(script), has_benchmarks)) return {julia_proposal(survey, script)};
    }
  }
  return {};
}

}  // namespace benchgate
