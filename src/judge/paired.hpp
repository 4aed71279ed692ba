#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "judge/observations.hpp"
#include "model/policy.hpp"
#include "stats/looks.hpp"

namespace benchgate {

/// Judges one suite's rounds as they arrive, and says which benchmarks need more.
class PairedTrial {
 public:
  /// `share` is this suite's part of the report's false-alarm rate. Unless `retire` is set, the only look is
  /// the last one.
  PairedTrial(Policy policy, double share, int max_rounds, bool retire = true);

  void add_round(const Sides<ResultSet>& round);

  /// A process crashed or hung, so its side's undecided benchmarks have failed.
  void fail_undecided(Side side, const std::string& message);

  int rounds() const { return rounds_; }
  std::size_t undecided() const { return undecided_.size(); }
  std::size_t benchmarks() const { return benchmarks_; }

  /// Until then, every round should run everything.
  bool has_retired_any() const { return undecided_.size() < benchmarks_; }

  /// The undecided benchmarks, under the names of both sides.
  std::set<std::string> undecided_names() const;

  /// Takes the last look.
  std::vector<Row> conclude();

 private:
  std::vector<Row> look(double alpha);

  Policy policy_;
  stats::LookSchedule schedule_;
  bool retire_;
  Sides<Observations> observations_;
  std::map<BenchmarkId, Row> decided_;
  /// Each with the previous side's name for it.
  std::map<BenchmarkId, std::string> undecided_;
  std::size_t benchmarks_ = 0;
  int rounds_ = 0;
};

/// log(current ÷ previous) for each round in which both sides have a value.
std::vector<double> round_changes(const Row& row);

}  // namespace benchgate
