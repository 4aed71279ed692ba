#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "core/model/metric.hpp"

namespace benchgate::accuracy {

/// One process: the repetitions of each benchmark, in nanoseconds.
using Process = std::vector<std::vector<double>>;

/// A machine running an unchanged program. Each call is its next process.
using Machine = std::function<Process()>;

struct Noise {
  std::string name;
  std::function<Machine(std::mt19937_64&)> start;
  /// What the program reports. A rate is the inverse of a time, and a count is rounded.
  Metric metric;
};

/// Consecutive processes of a recording, from a random place. The file has a line of names and then a line
/// for each process, with tabs between benchmarks and commas between repetitions.
Noise recorded_noise(const std::string& name, const std::string& file);

/// Made-up machines, each of which breaks one assumption of a textbook test.
std::vector<Noise> simulated_noises();

}  // namespace benchgate::accuracy
