#pragma once

#include "formats/readers.hpp"

namespace benchgate {

/// A row of Google Benchmark's output, in any of its three formats.
struct GoogleRow {
  Result result;
  /// Only newer JSON says whether a row is a summary; otherwise a suffix on its name must tell.
  bool kind_is_known = false;
  /// "mean", "stddev" and so on; empty for a repetition.
  std::string aggregate;
};

/// One result for each benchmark, from its repetitions, or else from its summaries.
Results gather_google_rows(std::vector<GoogleRow> rows);

/// A row with its time in `unit`. Throws InputError if that is no unit of time.
Result google_time(const std::string& name, std::optional<double> real_time, std::optional<double> cpu_time,
                   const std::string& unit);

}  // namespace benchgate
