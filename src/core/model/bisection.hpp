#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/commit.hpp"
#include "core/model/report.hpp"

namespace benchgate {

/// How a commit compares with the good one. A `skipped` one could not be built or run.
enum class Speed { fast, slow, undecided, skipped };
constexpr auto names_of(Speed /*tag*/) {
  return std::to_array<std::string_view>({"fast", "slow", "undecided", "skipped"});
}

struct Probe {
  std::string commit;
  std::string subject;
  Speed speed = Speed::skipped;
  /// Against the good commit, of the sought benchmark that got worst.
  std::optional<double> ratio;
  std::string note;
};

/// A benchmark that regressed between the two ends, or came to crash, hang or fail.
struct Suspect {
  BenchmarkId id;
  /// Its name at the good end, if that was another.
  std::string previous_name;
  /// Empty if it fails at the bad end.
  std::optional<double> ratio;
};

enum class BisectOutcome { found, range, not_slower, error };
constexpr auto names_of(BisectOutcome /*tag*/) {
  return std::to_array<std::string_view>({"found", "range", "not_slower", "error"});
}

struct Bisection {
  /// Empty while it is under way.
  std::optional<BisectOutcome> outcome;
  /// For `--vary`, the variable's name. Each commit in here is then one of its values.
  std::string variable;
  /// The good commit and the bad one.
  Sides<std::string> ends;
  std::vector<Suspect> suspects;
  /// In the order in which they were measured.
  std::vector<Probe> probes;
  /// The commits that may be at fault, oldest first. Once it is found, that one.
  std::vector<Commit> candidates;
  std::vector<std::string> notes;
  /// The last comparison: the one that confirms the answer, or else the one of the two ends.
  std::optional<Report> report;

  /// A commit or a value, for people to read.
  std::string step_name(const std::string& id) const;
  std::string_view noun() const { return variable.empty() ? "commit" : "value"; }
};

/// benchgate.bisect/1, described by schemas/bisect.schema.json.
std::string bisection_to_json(const Bisection& bisection);

/// Reads only what it takes to resume: the suspects and the probes. Throws InputError.
Bisection bisection_from_json(std::string_view text);

}  // namespace benchgate
