#pragma once

#include <map>
#include <set>
#include <string>

#include "verdict/rounds/round.hpp"

namespace benchgate {

/// Predicts how long a round will take, from the latest one and from what each benchmark has cost.
class RoundCost {
 public:
  void add(const Selection& selection, const RoundOutcome& outcome);

  Seconds of(const Selection& selection) const;

  /// What these benchmarks cost in a round, on both sides together, as far as their harness tells.
  Seconds known_cost(const std::set<std::string>& names) const;

  /// The benchmarks that must be set aside if the rest are to get enough rounds within the budget. Only one
  /// that costs far more than most does so, since setting an ordinary one aside gains little.
  std::set<std::string> too_slow_for(Seconds budget) const;

 private:
  /// A process's first benchmark also waits for the device, the libraries and the fixtures that all share.
  void take_out_start_up(const std::string& first, std::map<std::string, Seconds>& round_costs);

  /// The benchmark whose cost still includes that, until a round has begun with another.
  std::string pays_for_start_up_;
  std::map<std::string, Seconds> costs_;
  /// The most benchmarks that a round has had.
  std::size_t benchmarks_ = 1;
  // Of the latest round:
  std::size_t asked_for_ = 1;
  Seconds duration_{0};
  /// The part of it that no benchmark accounts for, such as starting up.
  Seconds overhead_{0};
};

}  // namespace benchgate
