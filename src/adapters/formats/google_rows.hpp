#pragma once

#include "adapters/formats/readers.hpp"

namespace benchgate {

/// A row of Google Benchmark's output, in any of its three formats.
struct GoogleRow {
  Result result;
  /// Only newer JSON says whether a row is a summary; otherwise a suffix on its name must tell.
  bool kind_is_known = false;
  /// "mean", "stddev" and so on; empty for a repetition.
  std::string aggregate;
  /// Zero if it is unknown. A summary has the count of repetitions here.
  double iterations = 0;
  /// What tells it from another benchmark of its name, such as its indices. Without it, only the order can.
  std::optional<std::pair<double, double>> index;
  /// Counts the runs that wrote to one file. A name that comes again in another run is a repetition.
  int run = 0;
  /// In JSON that has no indices: the counters that are whole numbers, which programs set to their
  /// parameters.
  std::map<std::string, double> parameters;
};

/// One result for each benchmark, from its repetitions, or else from its summaries.
Results gather_google_rows(std::vector<GoogleRow> rows);

/// A row with its time in `unit`. Throws InputError if that is no unit of time.
Result google_time(const std::string& name, std::optional<double> real_time, std::optional<double> cpu_time,
                   const std::string& unit);

Results read_google_console(const Lines& lines, const ReadOptions& options);
Results read_google_csv(const Lines& lines, const ReadOptions& options);

}  // namespace benchgate
