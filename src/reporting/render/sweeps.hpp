#pragma once

#include <string>
#include <vector>

#include "core/model/report.hpp"
#include "reporting/render/table.hpp"

namespace benchgate {

/// Rows that differ only in their values on the same axes. They point into the report.
struct Sweep {
  std::string name;
  /// By axis value, with numbers in their order: 2^4 before 2^16.
  std::vector<const Row*> rows;
};

/// Every row is in one, if only by itself.
std::vector<Sweep> sweeps_of(const Report& report);

/// Stands in for a sweep's many changed rows.
struct SweepSummary {
  std::string sentence;
  Table table;
  /// The changed rows that need not be listed beside it.
  std::vector<const Row*> covered;
};

/// One for each sweep whose changes share an axis value, or are more than anyone would read.
std::vector<SweepSummary> summarise_sweeps(const Report& report);

}  // namespace benchgate
