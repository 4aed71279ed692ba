#include "verdict/judge/regression_rules.hpp"

#include <algorithm>
#include <cmath>

namespace benchgate {

RowIndex::RowIndex(const std::vector<Row>& rows) {
  for (const Row& row : rows) add(row);
}

void RowIndex::add(const Row& row) {
  rows_[row.id] = &row;
  if (!row.previous_name.empty())
    rows_.emplace(BenchmarkId{row.id.suite, row.previous_name, row.id.metric}, &row);
}

const Row* RowIndex::find(const Row& like) const {
  for (const std::string& name : {like.id.name, like.previous_name}) {
    if (const auto found = rows_.find({like.id.suite, name, like.id.metric}); found != rows_.end())
      return found->second;
  }
  return nullptr;
}

bool is_about_as_large(const Row& row, double known_worsening) {
  return row.worsening().value_or(INFINITY) - 1 <= 1.25 * (known_worsening - 1) + row.threshold;
}

bool is_about_as_large(const Row& row, const Row& known) {
  if (row.status.current != Status::ok || known.status.current != Status::ok)
    return row.verdict == known.verdict;
  return is_about_as_large(row, known.worsening().value_or(INFINITY));
}

bool undoes(const Row& later, const Row& regressed, double& spent) {
  if (later.verdict == Verdict::removed) return true;
  if (regressed.verdict == Verdict::failed) return later.status.current == Status::ok;
  const double left = spent * later.worsening().value_or(1);
  if (later.verdict != Verdict::improved || left * (1 + later.threshold) > 1) return false;
  const double size = regressed.worsening().value_or(INFINITY);
  // A large ratio is known less exactly than a small one.
  const double tolerated = 1 + std::max(later.threshold, std::min(0.1, (size - 1) / 5));
  // Ratios hold although the machine has drifted, and values although it was mended in several steps.
  const Row overall{.metric = later.metric, .value = {regressed.value.previous, later.value.current}};
  const bool is_undone = size * left <= tolerated || (later.metric.unit() == regressed.metric.unit() &&
                                                      overall.worsening().value_or(INFINITY) <= tolerated);
  if (is_undone && std::isfinite(size)) spent *= size;
  return is_undone;
}

}  // namespace benchgate
