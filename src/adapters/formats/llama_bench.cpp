#include <algorithm>
#include <array>

#include "adapters/formats/csv.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// The other members are settings, of which each version has its own.
bool is_setting(std::string_view key) {
  constexpr auto others =
      std::to_array<std::string_view>({"model_type", "model_size", "model_n_params", "n_prompt", "n_gen",
                                       "n_depth", "test", "test_time", "cpu_info"});
  return !key.starts_with("build_") && !key.ends_with("_ns") && !key.ends_with("_ts") &&
         std::ranges::find(others, key) == others.end();
}

/// As llama-bench's own table has it: "pp512", "tg128" or "pp512+tg128 @ d4096".
std::string test_name(JsonView test) {
  const auto part = [&](const char* prefix, const char* key) {
    return test[key].number() > 0 ? prefix + point_text(*test[key].number()) : "";
  };
  const std::string prompt = part("pp", "n_prompt");
  return prompt + part(prompt.empty() ? "tg" : "+tg", "n_gen") + part(" @ d", "n_depth");
}

std::string setting_text(std::string_view key, JsonView value) {
  // The folder differs between two checkouts.
  if (key == "model_filename") return value.text().substr(value.text().find_last_of("/\\") + 1);
  if (value.dump() == "true" || value.dump() == "false") return value.is_true() ? "1" : "0";
  return value.number() ? point_text(*value.number()) : value.text();
}

}  // namespace

ResultSet read_llama_bench(std::span<const JsonView> tests) {
  check_benchmark_count(tests.size());
  std::vector<std::string_view> keys;
  for (const auto& [key, value] : tests.front().members()) {
    if (is_setting(key)) keys.push_back(key);
  }
  std::ranges::sort(keys);
  ResultSet results{.testbed = {.device = tests.front()["gpu_info"].text()}};
  std::vector<Axes> settings;
  for (const JsonView test : tests) {
    if (!test["avg_ts"].exists()) throw InputError("one of llama-bench's tests has no avg_ts");
    Result& result = results.benchmarks.emplace_back(
        measured(test["model_type"].text() + '/' + test_name(test), test["avg_ts"].number(), "tokens/s"));
    result.samples = test["samples_ts"].numbers();
    result.deviation = test["stddev_ts"].number();
    if (const auto time = test["avg_ns"].number()) result.counters["mean_time"] = *time;
    Axes& own = settings.emplace_back();
    for (const std::string_view key : keys) own.emplace_back(key, setting_text(key, test[key]));
  }
  // Tests that agree in every setting are repetitions.
  add_parameters(results.benchmarks, settings, keys.size());
  return results;
}

ResultFormat llama_bench_format() {
  return {};
}

}  // namespace benchgate
