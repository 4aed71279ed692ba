#pragma once

#include <map>
#include <vector>

#include "model/report.hpp"

namespace benchgate {

/// Finds a benchmark among rows, although either may have been renamed. The rows must outlive it.
class RowIndex {
 public:
  RowIndex() = default;
  explicit RowIndex(const std::vector<Row>& rows);

  void add(const Row& row);
  const Row* find(const Row& like) const;

 private:
  std::map<BenchmarkId, const Row*> rows_;
};

inline bool is_gated_regression(const Row& row) {
  return row.gated && row.verdict == Verdict::regressed;
}

/// Whether a regression is at most a quarter larger than a known one, plus its threshold.
bool is_about_as_large(const Row& row, const Row& known);

/// Whether a later comparison of the same benchmark shows the regression undone, or the benchmark gone.
bool undoes(const Row& later, const Row& regressed);

}  // namespace benchgate
