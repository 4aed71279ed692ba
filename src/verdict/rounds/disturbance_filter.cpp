#include "verdict/rounds/disturbance_filter.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::ptrdiff_t computing(const GpuSample& sample) {
  return std::ranges::count(sample.processes, false, &GpuProcess::draws);
}

std::set<unsigned> residents_of(const RoundSamples& round) {
  std::set<unsigned> ids;
  for (const GpuSample* rest : {&round.before, &round.after}) {
    for (const GpuProcess& process : rest->processes) ids.insert(process.id);
  }
  return ids;
}

template <typename Predicate>
bool any_sample(const RoundSamples& round, Predicate holds) {
  return std::ranges::any_of(round.during.previous, holds) ||
         std::ranges::any_of(round.during.current, holds);
}

GpuState state_over(const std::vector<GpuSample>& samples) {
  const auto median = [&](unsigned GpuState::* clock) {
    std::vector<unsigned> values(samples.size());
    std::ranges::transform(samples, values.begin(),
                           [&](const GpuSample& sample) { return sample.state.*clock; });
    std::ranges::sort(values);
    return values[values.size() / 2];
  };
  GpuState state{median(&GpuState::sm_clock), median(&GpuState::memory_clock)};
  for (const GpuSample& sample : samples) {
    state.temperature = std::max(state.temperature, sample.state.temperature);
    state.throttles.insert(sample.state.throttles.begin(), sample.state.throttles.end());
  }
  return state;
}

std::string throttling_phrase(const std::set<Throttle>& reasons) {
  std::vector<std::string> names;
  names.reserve(reasons.size());
  for (const Throttle reason : reasons) names.push_back(replace_all(std::string(name_of(reason)), "_", " "));
  return fmt::format("throttling ({})", fmt::join(names, ", "));
}

}  // namespace

bool GpuSample::is_busy() const {
  // An idle GPU lowers its clocks so far that merely drawing a desktop can take a third of its time.
  constexpr unsigned busy_desktop = 50;
  constexpr unsigned busy = 10;
  const bool only_draws = !processes.empty() && computing(*this) == 0;
  return utilization >= (only_draws ? busy_desktop : busy);
}

bool RoundSamples::shows_use() const {
  const std::set<unsigned> residents = residents_of(*this);
  return any_sample(*this, [&](const GpuSample& sample) {
    // Where the driver lists nobody, all that tells is whether the GPU was at work.
    if (residents.empty() && sample.utilization > 0) return true;
    // A process that had been waiting has worked, and has gone.
    if (sample.utilization > 0 && after.processes.size() < before.processes.size()) return true;
    return sample.processes.size() > std::max(before.processes.size(), after.processes.size()) ||
           std::ranges::any_of(sample.processes,
                               [&](const GpuProcess& one) { return !residents.contains(one.id); });
  });
}

void DisturbanceFilter::add(const RoundSamples& samples) {
  const std::set<unsigned> residents = residents_of(samples);
  Seen seen{.record = {.suite = suite_,
                       .kept = false,
                       .other_processes = {residents.begin(), residents.end()},
                       .rest_utilization = std::max(samples.before.utilization, samples.after.utilization)},
            .busy = samples.before.is_busy() || samples.after.is_busy(),
            // One is the benchmark.
            .extra_process = any_sample(samples, [&](const GpuSample& sample) {
              return computing(sample) > computing(samples.before) + 1;
            })};
  for (const Side side : both_sides) {
    if (samples.during[side].empty()) continue;
    const GpuState& state = seen.record.state[side].emplace(state_over(samples.during[side]));
    seen.throttles.insert(state.throttles.begin(), state.throttles.end());
  }
  for (const Throttle reason : seen.throttles) ++throttled_[reason];
  if (seen.extra_process) ++with_extra_process_;
  gpu_is_used_ = gpu_is_used_ || samples.shows_use();
  rounds_.push_back(std::move(seen));
}

bool DisturbanceFilter::is_usual(std::size_t count) const {
  // One visitor can spoil two rounds in a row.
  constexpr std::size_t fewest_usual = 3;
  return 2 * count > rounds_.size() && (closed_ || count >= fewest_usual);
}

bool DisturbanceFilter::had_competition(std::size_t round) const {
  const Seen& seen = rounds_[round];
  return gpu_is_used_ && (seen.busy || (seen.extra_process && !is_usual(with_extra_process_)));
}

bool DisturbanceFilter::accepts(std::size_t round) const {
  const auto is_usual_throttle = [&](Throttle reason) { return is_usual(throttled_.at(reason)); };
  return !gpu_is_used_ ||
         (!had_competition(round) && std::ranges::all_of(rounds_[round].throttles, is_usual_throttle));
}

std::vector<GpuRound> DisturbanceFilter::records() const {
  std::vector<GpuRound> records;
  for (std::size_t round = 0; gpu_is_used_ && round < rounds_.size(); ++round) {
    records.push_back(rounds_[round].record);
    records.back().competing_work = had_competition(round);
  }
  return records;
}

std::vector<std::string> DisturbanceFilter::notes() const {
  std::vector<std::string> notes;
  for (const bool kept : {false, true}) {
    std::size_t competed = 0;
    std::size_t throttled = 0;
    std::set<Throttle> reasons;
    for (std::size_t round = 0; gpu_is_used_ && round < rounds_.size(); ++round) {
      const Seen& seen = rounds_[round];
      if (seen.record.kept != kept) continue;
      if (had_competition(round)) {
        ++competed;
      } else if (!seen.throttles.empty()) {
        ++throttled;
        reasons.insert(seen.throttles.begin(), seen.throttles.end());
      }
    }
    std::vector<std::string> causes;
    if (competed > 0) causes.push_back(counted(competed, "round") + " with other work on the GPU");
    if (throttled > 0) causes.push_back(counted(throttled, "round") + " with " + throttling_phrase(reasons));
    if (causes.empty()) continue;
    const bool is_normal = kept && competed == 0 && 2 * throttled > rounds_.size();
    notes.push_back(fmt::format("{}{}: {}{}.", kept ? "Kept" : "Dropped for both sides",
                                suite_.empty() ? "" : " in " + suite_, fmt::join(causes, " and "),
                                is_normal ? ", since that is how these benchmarks usually run" : ""));
  }
  return notes;
}

}  // namespace benchgate
