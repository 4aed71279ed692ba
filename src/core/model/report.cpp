#include "core/model/report.hpp"

#include <algorithm>
#include <cmath>

namespace benchgate {

std::optional<double> worsening_of(const Sides<std::optional<double>>& value, const Metric& metric) {
  if (!value.previous || !value.current || *value.previous < 0 || *value.current < 0) return std::nullopt;
  if (value.previous == value.current) return 1;
  return metric.better == Better::lower ? *value.current / *value.previous : *value.previous / *value.current;
}

std::optional<double> Row::worst_case() const {
  if (!interval) return std::nullopt;
  return metric.better == Better::lower ? interval->high : 1 / interval->low;
}

Summary summarise(const Report& report) {
  Summary summary;
  double log_sum = 0;
  for (const Row& row : report.rows) {
    ++summary.counts[static_cast<std::size_t>(row.verdict)];
    if (!row.ratio || row.is_detail) continue;
    ++summary.compared;
    log_sum += row.metric.better == Better::lower ? std::log(*row.ratio) : -std::log(*row.ratio);
    if (row.basis == Basis::paired) summary.rounds = std::max(summary.rounds, row.samples.current.size());
  }
  if (summary.compared > 0) summary.geometric_mean = std::exp(log_sum / double(summary.compared));
  return summary;
}

std::vector<std::string> base_commits(const Report& report) {
  std::vector<std::string> commits;
  for (const Row& row : report.rows) {
    const std::string& commit =
        row.previous_commit.empty() ? report.revision.previous.commit : row.previous_commit;
    if (std::ranges::count(commits, commit) == 0) commits.push_back(commit);
  }
  if (commits.empty()) commits.push_back(report.revision.previous.commit);
  return commits;
}

bool has_unchecked_gain(const Report& report) {
  return std::ranges::any_of(report.rows, [&](const Row& row) {
    return row.verdict == Verdict::improved && !row.is_detail && !row.has_outputs(OutputState::same) &&
           std::ranges::count(report.checked, row.id.suite) == 0;
  });
}

int exit_code(const Report& report) {
  if (report.expectation) return report.expectation == Expectation::met ? 0 : 1;
  if (report.passed) return 0;
  return report.verdict == ReportVerdict::error || report.verdict == ReportVerdict::unconfirmed ? 3 : 1;
}

}  // namespace benchgate
