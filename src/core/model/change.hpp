#pragma once

#include <string>

#include "core/model/report.hpp"

namespace benchgate {

/// A `step` or a `creep` shows in the history. A `run` is the verdict of the commit's own run.
enum class ChangeKind { step, creep, run };
constexpr auto names_of(ChangeKind /*tag*/) {
  return std::to_array<std::string_view>({"step", "creep", "run"});
}

/// A change in one benchmark's history.
struct Change {
  BenchmarkId id;
  /// Regressed or improved.
  Verdict verdict = Verdict::regressed;
  ChangeKind kind = ChangeKind::step;
  /// The last commit measured at the old level, and the first at the new one.
  Sides<std::string> commit;
  /// The places of those two in the history.
  Sides<std::size_t> position;
  Metric metric;
  Sides<double> level;
  /// False for a step so recent that its new level has not lasted yet.
  bool confirmed = true;
  /// Set once a bisect has narrowed `commit`: where the history first has the new level, and the bisect's
  /// run.
  std::string seen_at;
  std::int64_t run = 0;
  /// Its record says that the benchmark may no longer measure the same thing.
  bool definition_changed = false;

  /// A change to or from zero has none.
  std::optional<double> ratio() const {
    return level.previous > 0 && level.current > 0 ? std::optional(level.current / level.previous)
                                                   : std::nullopt;
  }
};

/// The device, its driver, the toolkit or a library changed between two measured commits.
struct TestbedChange {
  Sides<std::string> commit;
  /// Their new versions in words, if any.
  std::string libraries;

  bool operator==(const TestbedChange&) const = default;
};

}  // namespace benchgate
