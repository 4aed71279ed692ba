#pragma once

#include <span>

#include "verdict/stats/estimate.hpp"

// The margins of one benchmark's change, when its rounds are looked at now and then.

namespace benchgate::stats {

/// The share of reports that may call any benchmark changed when none did.
inline constexpr double false_alarm_rate = 0.01;

/// A wrong "unchanged" raises no alarm, so its interval is the customary one, and is not adjusted.
inline constexpr double unchanged_alpha = 0.05;

/// An undecided benchmark's interval says what it could hide. That raises no alarm, so it is not adjusted.
inline constexpr double undecided_alpha = 0.01;

/// Fewer rounds say too little about the noise.
inline constexpr int first_look = 4;
/// A row whose work on the GPU is the same on both sides can be cleared after this many, with the help of the
/// others.
inline constexpr int first_shared_look = 2;
/// A row whose work differs is expected to change, so it also gets a look after this many rounds.
inline constexpr int first_touched_look = 5;
/// The part of the false-alarm rate that such rows share among themselves, where there are any.
inline constexpr double touched_share = 0.4;
/// A change that is certain sooner is still measured this long, for an interval that is worth reading.
inline constexpr int fewest_for_a_change = 8;

/// After rounds 4, 6, 8, 11, 15, 20, 26, 32, and then after each further quarter.
bool is_look(int rounds);

/// The part of the false-alarm rate that the look after these rounds may use. The last look takes all that is
/// left. No limit on the rounds enters into it, so raising one never weakens an early look.
double share_of_look(int rounds, bool is_last);

/// The part of `touched_share` that the look after these rounds has.
double share_of_touched_look(int rounds);

/// Changes and margins are logarithms.
struct TestSettings {
  /// This benchmark's part of the false-alarm rate, for all its looks and for this one.
  double alpha = false_alarm_rate;
  double look_alpha = false_alarm_rate;
  /// How many benchmarks share that rate.
  std::size_t benchmarks = 1;
  /// How many of them may have two speeds that lie as far apart as its change, if the others show that.
  std::optional<double> two_speed_share;
  /// No interval is narrower, because of the timer's tick.
  double least_margin = 0;
  /// The standard deviation of a log ratio, as the suite's other benchmarks show it.
  double shared_noise = 0;
  /// Each side repeated one value.
  bool is_constant = false;
  /// And that is no luck, so it has no noise.
  bool is_exact = false;
};

struct Margins {
  /// At the look's own level, at `unchanged_alpha` and at `undecided_alpha`.
  double confirming = 0;
  double clearing = 0;
  double plausible = 0;
  /// How large a change so few rounds could show by luck, although they agree with each other.
  double luck = 0;
  /// How large a slowdown the noise explains, if it is just as large as it was measured to be.
  double noise = 0;
};

/// `estimate` is from two `rounds` or more.
Margins margins_of(const Estimate& estimate, std::size_t rounds, const TestSettings& settings);

/// Whether a benchmark's ratio depends on what else runs: `whole` is from rounds of the whole suite, and
/// `narrowed` from the rest.
bool rounds_disagree(std::span<const double> whole, std::span<const double> narrowed, double threshold);

}  // namespace benchgate::stats
