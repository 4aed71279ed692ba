#include "verdict/rounds/paired_trial.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "verdict/stats/robust.hpp"

namespace benchgate {
namespace {

const std::string& name_on_previous_side(const Pairing& pairing) {
  return pairing.previous_name.empty() ? pairing.id.name : pairing.previous_name;
}

/// A benchmark that was given up on is not settled. If it runs again with the others, it gets further looks.
bool is_settled(const Standing& benchmark) {
  return !benchmark.is_open() && benchmark.row && benchmark.row->ratio && !benchmark.row->is_undecided();
}

}  // namespace

PairedTrial::PairedTrial(Policy policy, double share, StoppingRule rule, Works works, Reason remark)
    : policy_(std::move(policy)), share_(share), rule_(rule), works_(std::move(works)), remark_(remark) {}

void PairedTrial::add_round(const Sides<ResultSet>& round, const Selection& selection, bool is_whole) {
  for (const Side side : both_sides) observations_[side].add(round[side]);
  ++rounds_;
  is_whole_.push_back(is_whole);
  const std::vector<Pairing> pairings =
      pair_up(observations_.previous, observations_.current, policy_.renames);
  // A rename can join two benchmarks that were apart, so the map is made anew.
  Standings earlier = std::exchange(benchmarks_, {});
  for (const Pairing& pairing : pairings) {
    auto known = earlier.extract(pairing.id);
    Standing& benchmark =
        benchmarks_
            .emplace_hint(benchmarks_.end(), pairing.id, known ? std::move(known.mapped()) : Standing{})
            ->second;
    benchmark.previous_name = name_on_previous_side(pairing);
    if (const auto work = works_.find(pairing.id.name); work != works_.end()) benchmark.work = work->second;
    if (excluded_.contains(pairing.id.name) || excluded_.contains(benchmark.previous_name))
      benchmark.need = Need::none;
  }
  touched_ = std::size_t(
      std::ranges::count_if(benchmarks_, [](const auto& entry) { return entry.second.work > Work::same; }));
  std::optional<SuiteNoise> noise;
  auto entry = benchmarks_.begin();
  for (const Pairing& pairing : pairings) {
    Standing& benchmark = entry++->second;
    if (is_settled(benchmark) || (selection && !selection->contains(pairing.id.name))) continue;
    if (benchmark.needs_whole_rounds && !is_whole) continue;
    ++benchmark.rounds;
    if (!rule_.wants_look(benchmark, rounds_)) continue;
    if (!noise) noise.emplace(pairings, works_);
    if (Standing found = look_at(pairing, benchmark, *noise, false); StoppingRule::accepts_look(found))
      benchmark = std::move(found);
    spare_if_calm(benchmark);
  }
}

void PairedTrial::stop_clearing() {
  clears_untouched_ = false;
  for (auto& [id, benchmark] : benchmarks_) spare_if_calm(benchmark);
}

void PairedTrial::spare_if_calm(Standing& benchmark) const {
  if (!clears_untouched_ && benchmark.work == Work::same && benchmark.need <= Need::clear_soon)
    benchmark.need = Need::none;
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
      benchmark.need = Need::none;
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

std::vector<Row> PairedTrial::conclude() const {
  const std::vector<Pairing> pairings =
      pair_up(observations_.previous, observations_.current, policy_.renames);
  const SuiteNoise noise(pairings, works_);
  std::vector<Row> rows;
  rows.reserve(pairings.size());
  for (const Pairing& pairing : pairings) {
    const auto known = benchmarks_.find(pairing.id);
    rows.push_back(
        *look_at(pairing, known == benchmarks_.end() ? Standing{} : known->second, noise, true).row);
  }
  return rows;
}

void PairedTrial::keep_comparable_rounds(Draft& draft, Standing& benchmark) const {
  const auto only = [&](bool whole) {
    Sides<std::vector<double>> samples = draft.samples;
    for (const Side side : both_sides) {
      for (std::size_t round = 0; round < samples[side].size(); ++round) {
        if (round >= is_whole_.size() || is_whole_[round] != whole) samples[side][round] = std::nan("");
      }
    }
    return samples;
  };
  const auto whole = only(true);
  if (!benchmark.needs_whole_rounds) {
    if (draft.evidence.is_launch_bound) return;
    const auto narrowed = only(false);
    const std::vector<double> ratios = stats::log_ratios(whole.previous, whole.current);
    // After a survey there are only two whole rounds, and a few of many rows are far off in both by chance.
    const double least = benchmark.work == Work::unknown
                             ? draft.gate.threshold
                             : std::max(draft.gate.threshold, noticeable_change / 2);
    if (!stats::rounds_disagree(ratios, stats::log_ratios(narrowed.previous, narrowed.current),
                                std::log1p(least)))
      return;
    benchmark.needs_whole_rounds = true;
    benchmark.rounds = static_cast<int>(ratios.size());
  }
  draft.samples = whole;
  draft.evidence.remark = Reason::whole_rounds_only;
}

Standing PairedTrial::look_at(const Pairing& pairing, Standing benchmark, const SuiteNoise& noise,
                              bool is_last) const {
  Draft draft = draft_row(pairing, benchmark.rounds < 2 ? Basis::threshold : Basis::paired, policy_);
  std::optional<Outlook> outlook;
  if (draft.evidence.has_ratio) {
    // A verdict stands, unless a program that cannot be narrowed has since failed the benchmark.
    const auto distrusted = distrusted_.find(pairing.id);
    const bool is_trusted = distrusted == distrusted_.end();
    if (is_settled(benchmark) && (is_trusted || benchmark.row->verdict == Verdict::regressed))
      return benchmark;
    if (draft.evidence.remark == Reason::none) draft.evidence.remark = remark_;
    keep_comparable_rounds(draft, benchmark);
    outlook = weigh_rounds(draft, pairing, noise,
                           {benchmark.rounds, is_last, share_, benchmarks_.size(), benchmark.work, touched_});
    if (!is_trusted) {
      draft.evidence.doubt = distrusted->second;
      draft.evidence.can_clear = false;
      draft.evidence.plausible.reset();
    }
  }
  benchmark.row = finish_row(draft);
  if (!is_last) benchmark.need = rule_.need_of(*benchmark.row, draft, outlook, benchmark);
  return benchmark;
}

}  // namespace benchgate
