#include "judge/paired.hpp"

#include <algorithm>
#include <cmath>

#include "judge/rows.hpp"
#include "judge/unpaired.hpp"
#include "stats/estimate.hpp"
#include "stats/robust.hpp"

namespace benchgate {
namespace {

const std::string& name_on_previous_side(const Pairing& pairing) {
  return pairing.previous_name.empty() ? pairing.id.name : pairing.previous_name;
}

/// Puts the two values around their common level, so that their ratio is the paired estimate.
void centre_values(Row& row, double change) {
  std::vector<double> levels;
  for (std::size_t round = 0; round < row.samples.current.size(); ++round) {
    const double level = std::sqrt(row.samples.previous[round] * row.samples.current[round]);
    if (!std::isnan(level)) levels.push_back(level);
  }
  // Constant results are shown exactly as they were reported.
  if (std::ranges::min(levels) == std::ranges::max(levels) &&
      std::abs(std::log(*row.value.current / *row.value.previous) - change) < 1e-12) {
    return;
  }
  const double level = stats::trimmed_mean(levels, stats::trimming_for(levels.size()));
  row.value = {level * std::exp(-change / 2), level * std::exp(change / 2)};
}

/// Returns whether the row shows signs of a change, which more rounds might confirm.
bool judge_rounds(Draft& draft, double look_alpha, std::size_t benchmarks) {
  Row& row = draft.row;
  const std::size_t rounds = std::max(row.samples.previous.size(), row.samples.current.size());
  for (const Side side : both_sides) row.samples[side].resize(rounds, std::nan(""));
  const std::vector<double> changes = round_changes(row);
  if (changes.size() < 2) {
    row.note = "measured on both sides in fewer than two rounds";
    return false;
  }
  const stats::Estimate estimate = stats::paired_change(changes);
  centre_values(row, estimate.centre);
  const auto set_margin = [&](double level, double least) {
    const double margin = draft.exact ? 0 : std::max({estimate.margin(level), draft.tick_margin, least});
    set_interval(row, estimate.centre - margin, estimate.centre + margin, level);
  };

  set_margin(stats::unchanged_alpha, 0);
  if (!beyond(row.interval->low, row.threshold) && !beyond(row.interval->high, row.threshold)) {
    row.verdict = Verdict::unchanged;
    return false;
  }
  const bool suspect = shows_change(row);
  const double alpha = look_alpha / double(benchmarks);
  set_margin(alpha, 0);
  const bool plain_to_see = shows_change(row);
  set_margin(alpha, stats::two_speed_margin(changes.size(), alpha, benchmarks));
  row.unconfirmed = !call_change(draft) && plain_to_see;
  return suspect;
}

bool needs_more_rounds(const Draft& draft, bool suspect, int rounds) {
  if (draft.row.verdict == Verdict::inconclusive) return suspect || rounds < stats::LookSchedule::patience;
  return draft.row.verdict != Verdict::unchanged && !draft.exact &&
         rounds < stats::LookSchedule::fewest_for_a_change;
}

}  // namespace

PairedTrial::PairedTrial(Policy policy, double share, int max_rounds, bool retire)
    : policy_(std::move(policy)), schedule_(share * stats::false_alarm_rate, max_rounds), retire_(retire) {}

void PairedTrial::add_round(const Sides<ResultSet>& round) {
  for (const Side side : both_sides) observations_[side].add(round[side]);
  ++rounds_;
  if (retire_ && schedule_.is_due(rounds_)) {
    look(schedule_.spend(rounds_));
  } else if (rounds_ < stats::LookSchedule::first_look) {
    undecided_.clear();
    for (const Pairing& pairing : pair_up(observations_, policy_.renames)) {
      undecided_[pairing.id] = name_on_previous_side(pairing);
    }
    benchmarks_ = undecided_.size();
  }
}

void PairedTrial::fail_undecided(Side side, const std::string& message) {
  const bool never_ran = observations_[side].benchmarks().empty();
  for (const auto& [id, previous_name] : undecided_) {
    const BenchmarkId own{id.suite, side == Side::previous ? previous_name : id.name, id.metric};

    if (never_ran || observations_[side].benchmarks().contains(own))
      observations_[side].mark_failed(own, message);
  }
}

std::set<std::string> PairedTrial::undecided_names() const {
  std::set<std::string> names;
  for (const auto& [id, previous_name] : undecided_) names.insert({id.name, previous_name});
  return names;
}

std::vector<Row> PairedTrial::conclude() {
  if (rounds_ < 2) return judge_bare_numbers(observations_, policy_);
  return look(schedule_.spend_rest());
}

std::vector<Row> PairedTrial::look(double alpha) {
  const std::vector<Pairing> pairings = pair_up(observations_, policy_.renames);
  benchmarks_ = pairings.size();
  undecided_.clear();
  std::vector<Row> rows;
  rows.reserve(pairings.size());
  for (const Pairing& pairing : pairings) {
    Draft draft = draft_row(pairing, Basis::paired, policy_);
    // A verdict stands, unless a program that cannot be narrowed has since failed the benchmark.
    if (const auto earlier = decided_.find(pairing.id); earlier != decided_.end() && draft.comparable) {
      rows.push_back(earlier->second);
      continue;
    }
    if (draft.comparable) {
      const bool suspect = judge_rounds(draft, alpha, pairings.size());
      if (needs_more_rounds(draft, suspect, rounds_)) {
        undecided_[pairing.id] = name_on_previous_side(pairing);
      } else {
        decided_[pairing.id] = draft.row;
      }
    }
    rows.push_back(std::move(draft.row));
  }
  return rows;
}

std::vector<double> round_changes(const Row& row) {
  std::vector<double> changes;
  for (std::size_t round = 0; round < std::min(row.samples.previous.size(), row.samples.current.size());
       ++round) {
    const double change = std::log(row.samples.current[round] / row.samples.previous[round]);
    if (std::isfinite(change)) changes.push_back(change);
  }
  return changes;
}

}  // namespace benchgate
