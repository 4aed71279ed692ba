#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verdict/rounds/stopping_rule.hpp"

namespace benchgate {

/// Benchmarks by name, or nothing for all of them.
using Selection = std::optional<std::set<std::string>>;

/// Gathers one suite's rounds, and has each benchmark judged when the stopping rule wants a look.
class PairedTrial {
 public:
  /// `share` is this suite's part of the report's false-alarm rate. Rows with no other remark get `remark`.
  PairedTrial(Policy policy, double share, StoppingRule rule, Works works = {}, Reason remark = Reason::none);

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

  /// Its rounds do not show what this benchmark costs, so they cannot clear it.
  void distrust(const BenchmarkId& id, Reason reason) { distrusted_[id] = reason; }

  /// From now on, a row whose work is the same gets no round that could only clear it.
  void stop_clearing();

  const Sides<Observations>& observations() const { return observations_; }
  int rounds() const { return rounds_; }
  const Standings& benchmarks() const { return benchmarks_; }
  std::size_t undecided() const;
  bool wants_round(Seconds since_first_look, Seconds next_wait = {}, double least_change = 0) const {
    return rule_.wants_round(benchmarks_, rounds_, since_first_look, next_wait, least_change);
  }

  /// Takes the last look.
  std::vector<Row> conclude() const;

 private:
  Standing look_at(const Pairing& pairing, Standing benchmark, const SuiteNoise& noise, bool is_last) const;
  void spare_if_calm(Standing& benchmark) const;
  void keep_comparable_rounds(Draft& draft, Standing& benchmark) const;

  Policy policy_;
  double share_;
  StoppingRule rule_;
  Works works_;
  Reason remark_;
  bool clears_untouched_ = true;
  Sides<Observations> observations_;
  Standings benchmarks_;
  /// Those whose work differs.
  std::size_t touched_ = 0;
  int rounds_ = 0;
  std::vector<bool> is_whole_;
  std::set<std::string> excluded_;
  std::map<BenchmarkId, Reason> distrusted_;
};

}  // namespace benchgate
