#include "noise.hpp"

#include <cmath>
#include <memory>

#include "core/system/files.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate::accuracy {
namespace {

constexpr std::size_t simulated_benchmarks = 58;

double normal(std::mt19937_64& random, double deviation) {
  return std::normal_distribution(0.0, deviation)(random);
}

/// `luck` is the logarithm of one process's slowness at one benchmark, and `drift` the whole machine's step.
Noise simulated(const std::string& name, double drift,
                const std::function<double(std::mt19937_64&, std::size_t)>& luck) {
  return {name, [=](std::mt19937_64& random) -> Machine {
            return [=, &random, level = 0.0]() mutable {
              level += drift * normal(random, 1);
              Process process(simulated_benchmarks, std::vector<double>(5));
              for (std::size_t benchmark = 0; benchmark < process.size(); ++benchmark) {
                const double slowness = level + luck(random, benchmark);
                for (double& time : process[benchmark])
                  time = 1e5 * std::exp(slowness + normal(random, 0.008));
              }
              return process;
            };
          }};
}

/// On either side, one repetition in fifty takes from 2 to 30 times as long.
Noise with_pauses(const std::string& name, const Noise& calm) {
  return {name, [=](std::mt19937_64& random) -> Machine {
            return [&random, machine = calm.start(random)] {
              Process process = machine();
              for (std::vector<double>& repetitions : process) {
                for (double& time : repetitions)
                  time *= random() % 50 == 0 ? std::uniform_real_distribution(2.0, 30.0)(random) : 1;
              }
              return process;
            };
          }};
}

/// Each is 20 or 21 for the life of a process, so some repeat for a few rounds.
Noise varying_counts() {
  return {"Counts",
          [](std::mt19937_64& random) -> Machine {
            return [&random] {
              Process process(simulated_benchmarks);
              for (std::vector<double>& counts : process) counts = {double(20 + random() % 2)};
              return process;
            };
          },
          Metric("allocs")};
}

}  // namespace

Noise recorded_noise(const std::string& name, const std::string& file) {
  const auto lines = split(read_file(file, limits::result_file_bytes), '\n');
  const auto processes = std::make_shared<std::vector<Process>>();
  for (std::size_t line = 1; line < lines.size(); ++line) {
    Process& process = processes->emplace_back();
    for (const std::string& cell : split(lines[line], '\t')) {
      auto& repetitions = process.emplace_back();
      for (const std::string& time : split(cell, ',')) repetitions.push_back(parse_number(time).value());
    }
  }
  return {name, [processes](std::mt19937_64& random) -> Machine {
            return [processes, next = random() % processes->size()]() mutable {
              return (*processes)[next++ % processes->size()];
            };
          }};
}

std::vector<Noise> simulated_noises() {
  const auto steady = [](std::mt19937_64& random, std::size_t /*benchmark*/) { return normal(random, 0.01); };
  const auto heavy_tails = [](std::mt19937_64& random, std::size_t /*benchmark*/) {
    return 0.01 * std::student_t_distribution(2.0)(random);
  };
  const auto two_speeds = [](std::mt19937_64& random, std::size_t benchmark) {
    return normal(random, 0.01) + (benchmark % 10 == 0 && random() % 2 == 0 ? std::log(1.3) : 0);
  };
  return {simulated("Normal, 1%", 0, steady),
          simulated("Heavy tails", 0, heavy_tails),
          simulated("Two speeds", 0, two_speeds),
          simulated("Drift", 0.01, steady),
          with_pauses("Pauses", simulated("", 0, steady)),
          varying_counts()};
}

}  // namespace benchgate::accuracy
