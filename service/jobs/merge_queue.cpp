#include "jobs/merge_queue.hpp"

#include <fmt/core.h>

#include "measure/plan/plan.hpp"

namespace benchgate {

Seconds total_budget(const Git& repository, const std::string& commit) {
  Seconds total{};
  const Project project = project_at(repository, commit).value_or(Project{});
  for (const Suite& suite : project.suites) {
    if (suite.runs_by_default()) total += suite.budget;
  }
  return total;
}

std::optional<std::string> merge_queue_warning(Seconds timeout, Seconds wait, Seconds budget) {
  if (wait + budget < timeout) return std::nullopt;
  return fmt::format(
      "the merge queue fails a check after {}, but a wait of {} and budgets of {} may take longer, besides "
      "the builds; "
      "raise its timeout, or lower the budgets",
      format_duration(timeout), format_duration(wait), format_duration(budget));
}

}  // namespace benchgate
