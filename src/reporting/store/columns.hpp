#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "reporting/store/history.hpp"
#include "reporting/store/query.hpp"

// How benchmarks and outcomes lie in their columns. For this folder's source files only.

namespace benchgate::store {

static_assert(int(Verdict::regressed) == 1 && int(Verdict::unchanged) == 7,
              "stored results have these numbers");

inline std::optional<std::int64_t> to_millionths(std::optional<double> ratio) {
  if (!ratio || std::isnan(*ratio)) return std::nullopt;
  return std::llround(1e6 * (std::clamp(*ratio, 1e-6, 1e12) - 1));
}

/// The numbers in `result.sampling`, which its migration describes. `unrecorded` stands for null.
enum class StoredSampling { own, shortened, shortened_google, unrecorded };

inline StoredSampling stored_sampling(const SuiteMethod& method) {
  if (method.sampling == Sampling::own) return StoredSampling::own;
  return method.harness == Tool::googlecpp ? StoredSampling::shortened_google : StoredSampling::shortened;
}

inline StoredSampling read_sampling(Query& row, int column) {
  return row.is_null(column) ? StoredSampling::unrecorded : static_cast<StoredSampling>(row.integer(column));
}

/// For one benchmark's values. An unrecorded one was shortened if the harness is Google Benchmark.
inline std::vector<Sampling> resolve_samplings(std::span<const StoredSampling> stored) {
  const bool is_google = std::ranges::find(stored, StoredSampling::shortened_google) != stored.end();
  std::vector<Sampling> samplings(stored.size());
  std::ranges::transform(stored, samplings.begin(), [&](StoredSampling one) {
    const bool is_own = one == StoredSampling::own || (one == StoredSampling::unrecorded && !is_google);
    return is_own ? Sampling::own : Sampling::shortened;
  });
  return samplings;
}

inline Benchmark read_benchmark(Query& row) {
  return {row.integer(0), {row.text(1), row.text(2), row.text(3)}, Metric(row.text(4), row.word<Better>(5))};
}

inline Outcome read_outcome(Query& row, int first) {
  const auto ratio = [&](int column) { return double(row.integer(first + column) + 1'000'000) / 1e6; };
  Outcome outcome;
  if (!row.is_null(first)) outcome.ratio = ratio(0);
  if (!row.is_null(first + 1)) outcome.interval = {ratio(1), ratio(2)};
  if (!row.is_null(first + 3)) outcome.verdict = static_cast<Verdict>(row.integer(first + 3));
  return outcome;
}

std::string libraries_column(const Libraries& libraries);

/// From a measurement's device, driver, toolkit and libraries.
Testbed read_testbed_columns(Query& row, int first, std::string name);

}  // namespace benchgate::store
