#include "model/report.hpp"

#include <algorithm>
#include <cmath>

namespace benchgate {

Summary summarise(const Report& report) {
  Summary summary;
  double log_sum = 0;
  for (const Row& row : report.rows) {
    ++summary.counts[static_cast<std::size_t>(row.verdict)];
    if (!row.ratio) continue;
    ++summary.compared;
    log_sum += row.better == Better::lower ? std::log(*row.ratio) : -std::log(*row.ratio);
    if (row.basis == Basis::paired) summary.rounds = std::max(summary.rounds, row.samples.current.size());
  }
  if (summary.compared > 0) summary.geometric_mean = std::exp(log_sum / double(summary.compared));
  return summary;
}

int exit_code(const Report& report) {
  if (report.passed) return 0;
  return report.verdict == ReportVerdict::error ? 3 : 1;
}

}  // namespace benchgate
