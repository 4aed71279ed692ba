#include "reporting/render/sweeps.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "reporting/render/figures.hpp"

namespace benchgate {
namespace {

constexpr std::size_t most_listed_changes = 8;
/// Any two rows have some axis value in common.
constexpr std::size_t fewest_summarised = 3;
/// An axis with more values than this is no summary.
constexpr std::size_t most_axis_values = 32;

struct InNaturalOrder {
  bool operator()(const std::string& a, const std::string& b) const {
    return ::strverscmp(a.c_str(), b.c_str()) < 0;
  }
};

struct Tally {
  void add(const Row& row) {
    worse += row.verdict == Verdict::regressed ? 1 : 0;
    better += row.verdict == Verdict::improved ? 1 : 0;
    if (!row.ratio) return;
    ++compared;
    log_sum += std::log(*row.ratio);
  }

  std::size_t compared = 0;
  std::size_t worse = 0;
  std::size_t better = 0;
  double log_sum = 0;
};

using AxisTallies = std::map<std::string, Tally, InNaturalOrder>;

/// "96 got slower, and all 96 have KeyT=I64": names the axes on which the change keeps to some of the values.
std::string confinement(const Sweep& sweep, const std::vector<AxisTallies>& axes, std::size_t Tally::* count,
                        std::size_t total, const char* word, std::vector<bool>& telling) {
  if (total == sweep.rows.size()) return fmt::format("all got {}", word);
  const auto spared_share = [&](std::size_t axis) {
    std::size_t spared = 0;
    std::size_t rows = 0;
    for (const auto& [value, tally] : axes[axis]) {
      spared += tally.*count == 0 ? tally.compared : 0;
      rows += tally.compared;
    }
    return axes[axis].size() > most_axis_values ? 0 : double(spared) / double(rows);
  };
  // A value that a few scattered changes missed by chance explains nothing.
  const auto tells = [&](std::size_t axis) {
    return std::pow(1 - spared_share(axis), double(total)) <= 0.01;
  };
  std::vector<std::size_t> places(axes.size());
  std::iota(places.begin(), places.end(), 0);
  const auto has_only_hit_values = [&](const Row* row) {
    return row->ratio && std::ranges::all_of(places, [&](std::size_t axis) {
             return axes[axis].at(row->axes[axis].second).*count > 0;
           });
  };
  // The changes are not scattered if they are all of the combinations of some values.
  const bool is_block = std::ranges::any_of(places, tells) &&
                        std::size_t(std::ranges::count_if(sweep.rows, has_only_hit_values)) == total;
  std::vector<std::string> conditions;
  for (const std::size_t axis : places) {
    if (is_block ? spared_share(axis) == 0 : !tells(axis)) continue;
    std::vector<std::string> values;
    for (const auto& [value, tally] : axes[axis]) {
      if (tally.*count > 0) values.push_back(value);
    }
    telling[axis] = true;
    conditions.push_back(
        fmt::format("{}={}", sweep.rows.front()->axes[axis].first, fmt::join(values, " or ")));
  }
  return conditions.empty()
             ? fmt::format("{} got {}, on no particular axis value", total, word)
             : fmt::format("{0} got {1}, and all {0} have {2}", total, word, fmt::join(conditions, " and "));
}

SweepSummary summary_of(const Sweep& sweep, std::vector<const Row*> changed) {
  const Row& first = *sweep.rows.front();
  Tally whole;
  std::vector<AxisTallies> axes(first.axes.size());
  for (const Row* row : sweep.rows) {
    whole.add(*row);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) axes[axis][row->axes[axis].second].add(*row);
  }
  const bool is_time = first.metric.is_time();
  std::vector<bool> telling(axes.size());
  std::vector<std::string> findings;
  if (whole.worse > 0)
    findings.push_back(
        confinement(sweep, axes, &Tally::worse, whole.worse, is_time ? "slower" : "worse", telling));
  if (whole.better > 0)
    findings.push_back(
        confinement(sweep, axes, &Tally::better, whole.better, is_time ? "faster" : "better", telling));

  using enum Column::Kind;
  Table table{{{"Axis value", name},
               {"Rows", number},
               {is_time ? "Slower" : "Worse", number},
               {is_time ? "Faster" : "Better", number},
               {"Mean ratio", number}}};
  const bool any_tells = std::ranges::count(telling, true) > 0;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (any_tells ? !telling[axis] : axes[axis].size() < 2 || axes[axis].size() > most_axis_values) continue;
    for (const auto& [value, tally] : axes[axis]) {
      table.rows.push_back(
          {{first.axes[axis].first + '=' + value, std::to_string(tally.compared), std::to_string(tally.worse),
            std::to_string(tally.better),
            tally.compared > 0 ? format_ratio(std::exp(tally.log_sum / double(tally.compared))) : ""},
           tally.worse > 0    ? Tone::bad
           : tally.better > 0 ? Tone::good
                              : Tone::plain});
    }
  }
  if (changed.size() <= most_listed_changes && !any_tells) return {};
  // The largest changes keep their rows.
  std::ranges::stable_sort(changed, std::greater{}, [](const Row* row) {
    return std::pair(row->verdict == Verdict::regressed, std::abs(std::log(*row->ratio)));
  });
  changed.erase(changed.begin(),
                changed.begin() + std::ptrdiff_t(std::min(changed.size(), most_listed_changes)));
  return {fmt::format("Of the {} in {}, {}.", counted(sweep.rows.size(), "combination"), sweep.name,
                      fmt::join(findings, "; ")),
          table, std::move(changed)};
}

}  // namespace

std::vector<Sweep> sweeps_of(const Report& report) {
  std::map<std::vector<std::string>, Sweep> by_key;
  const bool with_suite = spans_suites(report.rows);
  for (const Row& row : report.rows) {
    std::vector key{
        display_name({row.id.suite, sweep_name(row.id.name, row.axes), row.id.metric}, with_suite)};
    for (const auto& [axis, value] : row.axes) key.push_back(axis);
    by_key.try_emplace(key, Sweep{key.front()}).first->second.rows.push_back(&row);
  }
  std::vector<Sweep> sweeps;
  sweeps.reserve(by_key.size());
  for (auto& [key, sweep] : by_key) {
    std::ranges::sort(sweep.rows, InNaturalOrder{},
                      [](const Row* row) -> const std::string& { return row->id.name; });
    sweeps.push_back(std::move(sweep));
  }
  return sweeps;
}

std::vector<SweepSummary> summarise_sweeps(const Report& report) {
  std::vector<SweepSummary> summaries;
  const Summary counts = summarise(report);
  if (counts[Verdict::regressed] + counts[Verdict::improved] < fewest_summarised) return summaries;
  for (const Sweep& sweep : sweeps_of(report)) {
    std::vector<const Row*> changed;
    std::ranges::copy_if(sweep.rows, std::back_inserter(changed),
                         [](const Row* row) { return row->ratio && is_change(row->verdict); });
    if (changed.size() < fewest_summarised) continue;
    SweepSummary summary = summary_of(sweep, std::move(changed));
    if (!summary.table.rows.empty()) summaries.push_back(std::move(summary));
  }
  return summaries;
}

}  // namespace benchgate
