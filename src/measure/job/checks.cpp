#include "measure/job/checks.hpp"

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "measure/plan/check_files.hpp"

namespace benchgate {
namespace {

/// With `check_files` that are all mistyped, the change could have loosened its tests.
bool guards_its_files(const JobSpec& job, const Suite& suite, Report& report) {
  const std::vector<std::string> unmatched = unmatched_check_files(job, suite);
  if (unmatched.empty()) return true;
  const bool is_usable = unmatched.size() < suite.check_files.size();
  report.notes.push_back(
      fmt::format(R"(In the check_files of {}, no file matches "{}".{})", suite.name,
                  abbreviate(printable(fmt::to_string(fmt::join(unmatched, R"(" or ")"))), 500),
                  is_usable ? "" : " So passing its check does not count."));
  return is_usable;
}

}  // namespace

void run_checks(const JobSpec& job, Workspace& workspace, const std::vector<Suite>& suites,
                const std::function<bool(const Suite&)>& build_previous, Report& report) {
  // The suites of one `each` often share theirs.
  std::map<std::pair<std::string, std::vector<std::string>>, bool> outcomes;
  for (const Suite& suite : suites) {
    const auto [outcome, is_new] = outcomes.try_emplace({suite.check, suite.check_files}, false);
    if (is_new) {
      Overlay files = previous_check_files(job, suite);
      if (!files.empty() && !job.built_folder.current.empty()) {
        report.notes.push_back(
            fmt::format("The check of {} ran with its own check_files, which have changed, since the current "
                        "side was built elsewhere.",
                        suite.name));
        files.clear();
      }
      auto problem = workspace.check(Side::current, suite, files);
      outcome->second = guards_its_files(job, suite, report) && !problem;
      if (problem && problem->shows_wrong_code() && build_previous(suite)) {
        if (auto earlier = workspace.check(Side::previous, suite, {});
            earlier && earlier->step == Step::check) {
          problem = std::move(earlier);
          problem->message += ", so its failure on the current side is not blamed on the change";
        }
      }
      if (problem) report.problems.push_back(std::move(*problem));
    }
    if (outcome->second) report.checked.push_back(suite.name);
  }
}

}  // namespace benchgate
