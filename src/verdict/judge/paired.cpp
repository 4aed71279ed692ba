#include "verdict/judge/paired.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "verdict/judge/rows.hpp"
#include "verdict/stats/estimate.hpp"
#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

const std::string& name_on_previous_side(const Pairing& pairing) {
  return pairing.previous_name.empty() ? pairing.id.name : pairing.previous_name;
}

std::vector<double> log_ratios(const Sides<std::span<const double>>& values) {
  std::vector<double> changes;
  for (std::size_t round = 0; round < std::min(values.previous.size(), values.current.size()); ++round) {
    const double change = std::log(values.current[round] / values.previous[round]);
    if (std::isfinite(change)) changes.push_back(change);
  }
  return changes;
}

/// A benchmark that was given up on is not settled. If it runs again with the others, it gets further looks.
bool is_settled(const PairedTrial::Benchmark& benchmark) {
  return !benchmark.is_open() && benchmark.row && benchmark.row->ratio &&
         benchmark.row->verdict != Verdict::inconclusive;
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

stats::Need judge_rounds(Draft& draft, int rounds, bool is_last, stats::TestSettings settings) {
  Row& row = draft.row;
  const std::size_t length = std::max(row.samples.previous.size(), row.samples.current.size());
  for (const Side side : both_sides) row.samples[side].resize(length, std::nan(""));
  const std::vector<double> changes = round_changes(row);
  if (changes.size() < 2) {
    row.note = "measured on both sides in fewer than two rounds";
    row.unresolved = true;
    return rounds < stats::fewest_for_a_change ? stats::Need::decide : stats::Need::none;
  }
  settings.threshold = std::log1p(row.threshold);
  settings.large_slowdown = std::log1p(draft.gate.bound());
  settings.lower_is_better = row.metric.better == Better::lower;
  settings.least_margin = draft.tick_margin;
  settings.is_exact = draft.exact;
  const stats::Look look = stats::take_look(changes, rounds, is_last, settings);
  centre_values(row, look.change);
  set_interval(row, look.change - look.margin, look.change + look.margin, look.alpha);
  if (look.decision == stats::Look::Decision::unchanged) row.verdict = Verdict::unchanged;
  if (look.decision == stats::Look::Decision::changed) mark_changed(draft);
  row.lacks_rounds = look.lacks_rounds;
  mark_if_unresolved(draft);
  if (draft.stalls_sometimes && row.verdict != Verdict::regressed) {
    row.verdict = Verdict::inconclusive;
    row.unresolved = true;
    row.note = "it fell to zero in some rounds";
  }
  // Enough rounds to tell whether a failure in every other round is the current side's doing.
  constexpr int rounds_for_failures = 20;
  return draft.fails_sometimes && rounds < rounds_for_failures ? stats::Need::decide : look.need;
}

/// One value a side says nothing about the noise, so it may show a large change but can rule none out.
void judge_one_round(Draft& draft) {
  Row& row = draft.row;
  judge_by_threshold(draft);
  if (row.verdict == Verdict::unchanged) row.verdict = Verdict::inconclusive;
  row.unresolved = row.verdict != Verdict::regressed;
}

}  // namespace

PairedTrial::PairedTrial(Policy policy, double share, int max_rounds, bool retire)
    : policy_(std::move(policy)), share_(share), max_rounds_(max_rounds), retire_(retire) {}

void PairedTrial::add_round(const Sides<ResultSet>& round, const Selection& selection, bool is_whole) {
  for (const Side side : both_sides) observations_[side].add(round[side]);
  ++rounds_;
  is_whole_.push_back(is_whole);
  const std::vector<Pairing> pairings =
      pair_up(observations_.previous, observations_.current, policy_.renames);
  // A rename can join two benchmarks that were apart, so the map is made anew.
  std::map<BenchmarkId, Benchmark> earlier = std::exchange(benchmarks_, {});
  for (const Pairing& pairing : pairings) {
    auto known = earlier.extract(pairing.id);
    Benchmark& benchmark =
        benchmarks_
            .emplace_hint(benchmarks_.end(), pairing.id, known ? std::move(known.mapped()) : Benchmark{})
            ->second;
    benchmark.previous_name = name_on_previous_side(pairing);
    if (excluded_.contains(pairing.id.name) || excluded_.contains(benchmark.previous_name))
      benchmark.need = stats::Need::none;
  }
  find_noisiest(pairings);
  auto entry = benchmarks_.begin();
  for (const Pairing& pairing : pairings) {
    Benchmark& benchmark = entry++->second;
    if (is_settled(benchmark) || (selection && !selection->contains(pairing.id.name))) continue;
    if (benchmark.needs_whole_rounds && !is_whole) continue;
    ++benchmark.rounds;
    // The look at the limit is the last one, which `conclude` takes.
    if (!retire_ || rounds_ >= max_rounds_) continue;
    if (stats::is_look(benchmark.rounds)) {
      benchmark = look_at(pairing, benchmark, false);
    } else if (benchmark.need == stats::Need::bound) {
      // Stopping without a verdict spends none of the false-alarm rate, so it need not wait for a look.
      const Benchmark peek = look_at(pairing, benchmark, false);
      if (peek.need < stats::Need::bound && peek.row->verdict == Verdict::inconclusive) benchmark = peek;
    }
  }
}

void PairedTrial::find_noisiest(const std::vector<Pairing>& pairings) {
  largest_noise_ = {};
  for (const Pairing& pairing : pairings) {
    const auto& [previous, current] = pairing.observed;
    if (previous == nullptr || current == nullptr) continue;
    const double noise = stats::standard_deviation(log_ratios({previous->values, current->values}));
    if (noise > largest_noise_[0]) noisiest_ = pairing.id;
    largest_noise_ = {std::max(noise, largest_noise_[0]),
                      std::clamp(noise, largest_noise_[1], largest_noise_[0])};
  }
}

void PairedTrial::exclude(Side side, const std::map<std::string, std::string>& messages,
                          const ResultSet& other_side, const std::string& suite) {
  Observations& other = observations_[side == Side::current ? Side::previous : Side::current];
  for (const Result& result : other_side.benchmarks) {
    if (messages.contains(result.id.name)) other.add_if_unknown(result);
  }
  for (const auto& [name, message] : messages) {
    std::set<BenchmarkId> ids;
    for (const Observations* known : {&other, &observations_[side]}) {
      const auto& all = known->benchmarks();
      for (auto entry = all.lower_bound({suite, name, ""}); entry != all.end() && entry->first.name == name;
           ++entry)
        ids.insert(entry->first);
    }
    if (ids.empty()) ids.insert({suite, name});
    for (const BenchmarkId& id : ids) observations_[side].mark_crashed(id, message);
    excluded_.insert(name);
  }
  for (auto& [id, benchmark] : benchmarks_) {
    if (excluded_.contains(id.name) || excluded_.contains(benchmark.previous_name))
      benchmark.need = stats::Need::none;
  }
}

void PairedTrial::fail_undecided(Side side, const std::string& message) {
  const bool never_ran = observations_[side].benchmarks().empty();
  for (const auto& [id, benchmark] : benchmarks_) {
    const BenchmarkId own{id.suite, side == Side::previous ? benchmark.previous_name : id.name, id.metric};
    if (benchmark.is_open() && (never_ran || observations_[side].benchmarks().contains(own)))
      observations_[side].mark_crashed(own, message);
  }
}

std::size_t PairedTrial::undecided() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(benchmarks_, [](const auto& entry) { return entry.second.is_open(); }));
}

bool PairedTrial::needs_more_rounds(bool has_time_to_clear) const {
  const auto count = [&](auto test) {
    return static_cast<std::size_t>(
        std::ranges::count_if(benchmarks_, [&](const auto& entry) { return test(entry.second); }));
  };
  const auto any_needs = [&](stats::Need least) {
    return count([&](const Benchmark& one) { return one.need >= least; }) > 0;
  };
  const auto with_verdict = [&](Verdict verdict) {
    return count([&](const Benchmark& one) { return one.row && one.row->verdict == verdict; });
  };
  const std::size_t open = undecided();
  if (open == 0 || any_needs(stats::Need::decide)) return open > 0;
  // Once a gated row has regressed there will be no pass, so nothing can hide behind one.
  const bool has_regressed = count([](const Benchmark& one) {
                               return one.row && one.row->gated && one.row->verdict == Verdict::regressed;
                             }) > 0;
  if (any_needs(stats::Need::bound) && !has_regressed) return true;
  // Otherwise the report would be incomplete, with time still left to complete it.
  if (2 * with_verdict(Verdict::inconclusive) > benchmarks_.size() && with_verdict(Verdict::regressed) == 0)
    return true;
  // Starting a process costs as much for two benchmarks as for twenty, so a few slow ones must not double a
  // run.
  const bool are_many = open >= 3 && 10 * open > benchmarks_.size();
  return has_time_to_clear && (are_many || any_needs(stats::Need::clear_soon));
}

std::vector<Row> PairedTrial::conclude() const {
  std::vector<Row> rows;
  rows.reserve(benchmarks_.size());
  for (const Pairing& pairing : pair_up(observations_.previous, observations_.current, policy_.renames)) {
    const auto known = benchmarks_.find(pairing.id);
    rows.push_back(*look_at(pairing, known == benchmarks_.end() ? Benchmark{} : known->second, true).row);
  }
  return rows;
}

void PairedTrial::keep_comparable_rounds(Row& row, Benchmark& benchmark) const {
  const auto only = [&](bool whole) {
    Sides<std::vector<double>> samples = row.samples;
    for (const Side side : both_sides) {
      for (std::size_t round = 0; round < samples[side].size(); ++round) {
        if (round >= is_whole_.size() || is_whole_[round] != whole) samples[side][round] = std::nan("");
      }
    }
    return samples;
  };
  const auto whole = only(true);
  if (!benchmark.needs_whole_rounds) {
    const auto narrowed = only(false);
    const std::vector<double> ratios = log_ratios({whole.previous, whole.current});
    if (!stats::rounds_disagree(ratios, log_ratios({narrowed.previous, narrowed.current}),
                                std::log1p(row.threshold)))
      return;
    benchmark.needs_whole_rounds = true;
    benchmark.rounds = static_cast<int>(ratios.size());
  }
  row.samples = whole;
  row.note = "it behaves differently without the other benchmarks, so only whole rounds count";
}

PairedTrial::Benchmark PairedTrial::look_at(const Pairing& pairing, Benchmark benchmark, bool is_last) const {
  Draft draft = draft_row(pairing, benchmark.rounds < 2 ? Basis::threshold : Basis::paired, policy_);
  // A verdict stands, unless a program that cannot be narrowed has since failed the benchmark.
  if (draft.comparable && is_settled(benchmark)) return benchmark;
  benchmark.need = draft.row.unresolved && benchmark.rounds < stats::fewest_for_a_change ? stats::Need::decide
                                                                                         : stats::Need::none;
  if (draft.comparable && benchmark.rounds < 2) {
    judge_one_round(draft);
  } else if (draft.comparable) {
    keep_comparable_rounds(draft.row, benchmark);
    benchmark.need = judge_rounds(draft, benchmark.rounds, is_last,
                                  {.alpha = stats::false_alarm_rate * share_ / double(benchmarks_.size()),
                                   .benchmarks = benchmarks_.size(),
                                   .others_noise = largest_noise_[pairing.id == noisiest_ ? 1 : 0],
                                   .max_rounds = max_rounds_});
  }
  benchmark.row = std::move(draft.row);
  return benchmark;
}

std::vector<double> round_changes(const Row& row) {
  return log_ratios({row.samples.previous, row.samples.current});
}

}  // namespace benchgate
