#include <fmt/core.h>
#include <re2/re2.h>

#include "discover/discover.hpp"

namespace benchgate {
namespace {

/// The environment is the script's own if it has one. Otherwise one is made, since a package seldom depends
/// on BenchmarkTools itself.
Proposal julia_environment(const Survey& survey, const fs::path& script) {
  static const RE2 names_a_package(R"((?m)^uuid\s*=)");
  const fs::path folder = script.parent_path();
  const bool has_own = survey.has(folder / "Project.toml");
  const bool is_package = RE2::PartialMatch(survey.text_of("Project.toml"), names_a_package);
  const std::string environment = has_own ? folder.string() : is_package ? proposed_build_folder : ".";
  const std::string julia = "julia --startup-file=no --project=" + shell_word(environment);
  return {
      .found = "Julia: " + script.string(),
      .tool = Tool::julia,
      .name = "julia",
      .prepare = fmt::format("{} -e 'using Pkg; {}{}'", julia, is_package ? R"(Pkg.develop(path="."); )" : "",
                             !has_own && is_package ? R"(Pkg.add("BenchmarkTools"))" : "Pkg.instantiate()"),
      .run = julia};
}

}  // namespace

std::vector<Proposal> discover_julia(const Survey& survey) {
  static const RE2 defines_suite(R"((?m)^\s*(?:const\s+)?SUITE\s*=)");
  static const RE2 saves_results(
      R"re((?m)^[^#\n]*BenchmarkTools\.save\("([\w.-]+\.json)",\s*(?:median|minimum|mean|results))re");
  for (const char* folder : {"perf", "benchmark", "benchmarks", "bench"}) {
    for (const char* name : {"runbenchmarks.jl", "benchmarks.jl"}) {
      const fs::path script = fs::path(folder) / name;
      const std::string code = survey.text_of(script);
      Proposal proposal = julia_environment(survey, script);
      if (std::string results; RE2::PartialMatch(code, saves_results, &results)) {
        // JuliaGPU's way: the script measures, and saves the results.
        proposal.run += fmt::format(" {} && mv {} {{out}}", script.string(), shell_word("./" + results));
      } else if (RE2::PartialMatch(code, defines_suite)) {
        // PkgBenchmark's way: it only defines SUITE. Many short processes tell more than one long one.
        proposal.run +=
            fmt::format(R"( -e 'using BenchmarkTools; include("{}"); tune!(SUITE; seconds=0.2); )"
                        R"(BenchmarkTools.save(ARGS[1], median(run(SUITE; seconds=0.2)))' {{out}})",
                        script.string());
      } else {
        continue;
      }
      return {proposal};
    }
  }
  return {};
}

}  // namespace benchgate
