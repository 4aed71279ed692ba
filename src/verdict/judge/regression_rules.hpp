#pragma once

#include <map>
#include <vector>

#include "core/model/report.hpp"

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

/// Whether the row is worse by at most a quarter more than a known worsening, plus its threshold.
bool is_about_as_large(const Row& row, double known_worsening);
/// The same. A failure is only like another.
bool is_about_as_large(const Row& row, const Row& known);

/// Whether a later comparison of the same benchmark shows the regression undone, or the benchmark gone. One
/// improvement must not undo more than its size, so `spent` grows by what it has undone. It starts at 1.
bool undoes(const Row& later, const Row& regressed, double& spent);

}  // namespace benchgate
