#include <algorithm>

#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"

namespace benchgate {
namespace {

ResultSet read_hyperfine(JsonView document, const ReadOptions& /*options*/) {
  ResultSet results;
  for (const JsonView entry : benchmark_entries(document["results"])) {
    const std::string command = entry["command"].text();
    // With --ignore-failure, a command that fails quickly would pass for a gain.
    if (std::ranges::any_of(entry["exit_codes"].items(), [](JsonView code) { return code.number() != 0; })) {
      results.benchmarks.push_back(not_measured(command, Status::failed, "the command failed"));
      continue;
    }
    Result& result = results.benchmarks.emplace_back(measured(command, entry["median"].number(), "s"));
    result.samples = entry["times"].numbers();
    result.deviation = entry["stddev"].number();
    result.scope = entry["parameters"].dump();
    for (const std::string clock : {"user", "system"}) {
      if (const auto seconds = entry[clock].number()) result.counters[clock + "_time"] = 1e9 * *seconds;
    }
  }
  number_namesakes(results.benchmarks);
  return results;
}

}  // namespace

ResultFormat hyperfine_format() {
  const auto fits = [](JsonView root) { return root["results"].at(0)["command"].exists(); };
  return {.json = {{fits, read_hyperfine}}};
}

}  // namespace benchgate
