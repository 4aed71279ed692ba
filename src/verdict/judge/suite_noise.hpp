#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "core/model/work.hpp"
#include "verdict/judge/draft.hpp"

namespace benchgate {

/// What a suite's rows show together. A few processes say little about one row's noise, but the other rows of
/// its metric ran in the same processes.
class SuiteNoise {
 public:
  explicit SuiteNoise(std::span<const Pairing> pairings, const Works& works = {});

  /// The standard deviation of a round's log ratio that three in four rows like this one stay within.
  double shared_noise(const Draft& draft) const;

  /// The same for a typical row whose work on the GPU is the same on both sides, and that takes about as long
  /// as this one. Empty if there are too few of them.
  std::optional<double> untouched_noise(const Draft& draft) const;

  /// A cautious guess at the share of rows with two speeds that lie this far apart, from the rows whose work
  /// is the same. If none of them shows that, it is at most the `assumed` share.
  double two_speed_share(const Draft& draft, double gap, double assumed) const;

  /// Whether the row is a count or a size that has no noise, and did not just repeat by luck. `processes` is
  /// how many each side has.
  bool is_exact(const Draft& draft, std::size_t processes) const;

  /// How many rows have a plain mean that is about this far from their robust one, or further, in either
  /// direction. At least one. Where many have, the machine pauses now and then.
  std::size_t erratic_rows(double distance) const;

 private:
  struct Untouched {
    double level = 0;
    /// The log ratios of the rounds that every row gets. Later ones are only the noisy rows'.
    std::array<double, 2> changes{};
  };
  struct Group {
    double noise = 0;
    bool varies = false;
    /// By their level.
    std::vector<Untouched> untouched;
  };

  const Group& group_of(const Draft& draft) const;

  /// By the metric's name and unit.
  std::map<std::pair<std::string, std::string>, Group> groups_;
  /// Each row's distance, as a logarithm, in rising order.
  std::vector<double> distances_;
};

}  // namespace benchgate
