#pragma once

#include <set>

#include "core/model/work.hpp"
#include "noise.hpp"
#include "verdict/rounds/round.hpp"

namespace benchgate::accuracy {

/// An unchanged program, and a copy in which a few benchmarks are slower.
class Experiment {
 public:
  Experiment(const Noise& noise, std::uint64_t seed, double slowdown, std::size_t slowed_benchmarks);

  /// With `only`, just those benchmarks.
  ResultSet run(Side side, const Selection& only = std::nullopt);

  std::uint64_t seed() { return random_(); }
  bool is_slowed(const BenchmarkId& id) const { return slowed_.contains(id.name); }
  /// As a survey would find them. A change has touched a few rows, which include the slowed ones only if
  /// `shows_slowdowns`.
  Works works(bool shows_slowdowns);
  double passes() const { return passes_; }

 private:
  std::mt19937_64 random_;
  Machine machine_;
  Metric metric_;
  std::size_t benchmarks_;
  double slowdown_;
  std::set<std::string> slowed_;
  double passes_ = 0;
};

// The methods. Of the plan, only paired rounds use more than the policy.
using Method = std::vector<Row> (*)(Experiment&, const RoundPlan&);

std::vector<Row> paired(Experiment& experiment, const RoundPlan& plan);
std::vector<Row> surveyed_other_work(Experiment& experiment, const RoundPlan& plan);
std::vector<Row> surveyed_same_work(Experiment& experiment, const RoundPlan& plan);
std::vector<Row> ten_processes(Experiment& experiment, const RoundPlan& plan);
std::vector<Row> history(Experiment& experiment, const RoundPlan& plan);
std::vector<Row> sweep(Experiment& experiment, const RoundPlan& plan);
std::vector<Row> spread(Experiment& experiment, const RoundPlan& plan);
std::vector<Row> bare_numbers(Experiment& experiment, const RoundPlan& plan);

}  // namespace benchgate::accuracy
