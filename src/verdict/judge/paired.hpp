#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/policy.hpp"
#include "verdict/judge/pairing.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {

/// Benchmarks by name, or nothing for all of them.
using Selection = std::optional<std::set<std::string>>;

/// Gathers one suite's rounds, and gives each benchmark to the sequential test when a look is due.
class PairedTrial {
 public:
  struct Benchmark {
    /// What the previous side calls it.
    std::string previous_name;
    /// The rounds that it was asked to run in.
    int rounds = 0;
    stats::Need need = stats::Need::decide;
    /// Its ratio changed when it ran without the others, so only whole rounds count for it.
    bool needs_whole_rounds = false;
    /// From its latest look.
    std::optional<Row> row;

    bool is_open() const { return need != stats::Need::none; }
  };

  /// `share` is this suite's part of the report's false-alarm rate. Unless `retire` is set, the only look is
  /// the last one.
  PairedTrial(Policy policy, double share, int max_rounds, bool retire = true);

  /// `selection` is what the round was asked to run. A whole round leaves out only what never runs.
  void add_round(const Sides<ResultSet>& round, const Selection& selection = std::nullopt,
                 bool is_whole = true);

  /// These benchmarks bring down that side's process, and will not run again. `other_side` may hold their
  /// values there.
  void exclude(Side side, const std::map<std::string, std::string>& messages, const ResultSet& other_side,
               const std::string& suite);

  /// A process crashed or hung, and no benchmark could be blamed, so its side's undecided benchmarks have
  /// failed.
  void fail_undecided(Side side, const std::string& message);

  const Sides<Observations>& observations() const { return observations_; }
  int rounds() const { return rounds_; }
  const std::map<BenchmarkId, Benchmark>& benchmarks() const { return benchmarks_; }
  std::size_t undecided() const;
  /// Whether another round is worth its time. Without `has_time_to_clear`, it is not if it could only find
  /// more benchmarks unchanged.
  bool needs_more_rounds(bool has_time_to_clear) const;

  /// Takes the last look.
  std::vector<Row> conclude() const;

 private:
  Benchmark look_at(const Pairing& pairing, Benchmark benchmark, bool is_last) const;
  void keep_comparable_rounds(Row& row, Benchmark& benchmark) const;
  void find_noisiest(const std::vector<Pairing>& pairings);

  Policy policy_;
  double share_;
  int max_rounds_;
  bool retire_;
  Sides<Observations> observations_;
  std::map<BenchmarkId, Benchmark> benchmarks_;
  int rounds_ = 0;
  std::vector<bool> is_whole_;
  std::set<std::string> excluded_;
  /// The two largest standard deviations of log ratios, and whose the largest is.
  std::array<double, 2> largest_noise_{};
  BenchmarkId noisiest_;
};

/// log(current ÷ previous) for each round in which both sides have a value.
std::vector<double> round_changes(const Row& row);

}  // namespace benchgate
