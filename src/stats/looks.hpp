#pragma once

namespace benchgate::stats {

/// The share of reports that may call any benchmark changed when none did.
inline constexpr double false_alarm_rate = 0.01;

/// A wrong "unchanged" raises no alarm, so its interval is not adjusted.
inline constexpr double unchanged_alpha = 0.05;

/// Shares a false-alarm rate among the looks that a measurement takes at its data.
class LookSchedule {
 public:
  LookSchedule(double alpha, int max_rounds) : alpha_(alpha), max_rounds_(max_rounds) {}

  static constexpr int first_look = 4;
  /// A change that is certain sooner is still measured this long, for an interval that is worth reading.
  static constexpr int fewest_for_a_change = 8;
  /// Beyond this, only benchmarks that show signs of a change get more rounds.
  static constexpr int patience = 32;

  /// After rounds 4, 6, 8, 11, 15, 20, 26, 32, and then after each further quarter.
  bool is_due(int round) const;

  /// The share for a look after this round, in proportion to the rounds since the last one. Late looks thus
  /// get the most: a large change survives a strict early test, but a small one needs all the help there is.
  double spend(int round);

  /// All that is left, for the last look.
  double spend_rest();

 private:
  double alpha_;
  int max_rounds_;
  double spent_fraction_ = 0;
};

}  // namespace benchgate::stats
