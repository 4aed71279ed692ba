#include <map>
#include <set>

#include <re2/re2.h>

#include "adapters/discover/discover.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Go looks for go.mod in the folders above too.
bool lies_in_outer_module(const Survey& survey) {
  for (fs::path above = survey.folder; !above.empty();) {
    above = above.parent_path();
    if (survey.outer->has(above / "go.mod")) return true;
  }
  return false;
}

/// The packages that have benchmarks, by the folder of their module.
std::map<fs::path, std::set<std::string>> go_packages(const Survey& survey) {
  static const RE2 defines_benchmark(R"((?m)^func Benchmark\w*\(\w+ \*testing\.B\))");
  static const RE2 ignored_by_go(R"((?:^|/)(?:testdata/|[._]))");
  std::map<fs::path, std::set<std::string>> packages;
  for (const fs::path& file : survey.files_named("*_test.go")) {
    if (RE2::PartialMatch(file.string(), ignored_by_go) ||
        !RE2::PartialMatch(survey.text_of(file), defines_benchmark))
      continue;
    fs::path module = file.parent_path();
    while (!module.empty() && !survey.has(module / "go.mod")) module = module.parent_path();
    if (!survey.has(module / "go.mod") && !lies_in_outer_module(survey)) continue;
    const std::string package = file.parent_path().lexically_relative(module);
    // Named exactly, a package that build tags leave empty would be an error.
    packages[module].insert(package == "." ? "./..." : "./" + package + "/...");
  }
  return packages;
}

}  // namespace

std::vector<Proposal> discover_go(const Survey& survey) {
  std::vector<Proposal> proposals;
  for (const auto& [module, packages] : go_packages(survey)) {
    std::string test = "go test -vet=off -run '^$'";
    for (const std::string& package : packages) test += ' ' + shell_word(package);
    proposals.push_back({.found = "Go: benchmarks in " + counted(packages.size(), "package") +
                                  "; those behind a build tag need -tags",
                         .tool = Tool::go,
                         .name = module.empty() ? "go" : module.string(),
                         .prepare = command_in(module, "go mod download"),
                         .build = command_in(module, test),
                         // One package at a time, so that none is linked while another is measured.
                         .run = command_in(module, test + " -p 1 -bench .")});
  }
  return proposals;
}

}  // namespace benchgate
