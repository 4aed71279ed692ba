#pragma once

#include <span>

// Decides one benchmark from the log ratios of its rounds, by looking at them now and then.

namespace benchgate::stats {

/// The share of reports that may call any benchmark changed when none did.
inline constexpr double false_alarm_rate = 0.01;

/// An undecided benchmark's interval says what it could hide. That raises no alarm, so it is not adjusted.
inline constexpr double undecided_alpha = 0.01;

/// Fewer rounds say too little about the noise.
inline constexpr int first_look = 4;
/// A change that is certain sooner is still measured this long, for an interval that is worth reading.
inline constexpr int fewest_for_a_change = 8;

/// After rounds 4, 6, 8, 11, 15, 20, 26, 32, and then after each further quarter.
bool is_look(int rounds);

/// The part of the false-alarm rate that the look after these rounds may use. The last look takes all that is
/// left. No limit on the rounds enters into it, so raising one never weakens an early look.
double share_of_look(int rounds, bool is_last);

/// Changes and margins are logarithms.
struct TestSettings {
  double threshold = 0;
  /// However noisy a benchmark is, it goes on for as long as it could hide a slowdown of this size.
  double large_slowdown = 0;
  bool lower_is_better = true;
  /// This benchmark's part of the false-alarm rate, for all its looks.
  double alpha = false_alarm_rate;
  /// How many benchmarks share that rate.
  std::size_t benchmarks = 1;
  /// No interval is narrower, because of the timer's tick.
  double least_margin = 0;
  /// The largest standard deviation among the other benchmarks' log ratios.
  double others_noise = 0;
  /// A count or a size that repeats exactly, and so has no noise.
  bool is_exact = false;
  int max_rounds = 0;
};

/// What more rounds could do for a benchmark, from the least pressing to the most.
enum class Need {
  none,
  /// Many more would clear it. That is worth it only if there are many such benchmarks.
  clear_slowly,
  /// A few more would clear it.
  clear_soon,
  /// They would show how large a slowdown it could hide, which is all that is left to learn.
  bound,
  /// It has had too few, or they would confirm a change.
  decide,
};

struct Look {
  enum class Decision { undecided, unchanged, changed };

  Decision decision = Decision::undecided;
  double change = 0;
  double margin = 0;
  /// The chance that the truth lies beyond the margin.
  double alpha = 0;
  /// It would count as a change, but so few rounds of a two-speed benchmark could look the same.
  bool lacks_rounds = false;
  Need need = Need::none;
};

/// Needs two log ratios or more. `rounds` also counts those in which the benchmark gave no ratio.
Look take_look(std::span<const double> log_ratios, int rounds, bool is_last, const TestSettings& settings);

/// Whether a benchmark's ratio depends on what else runs: `whole` is from rounds of the whole suite, and
/// `narrowed` from the rest.
bool rounds_disagree(std::span<const double> whole, std::span<const double> narrowed, double threshold);

}  // namespace benchgate::stats
