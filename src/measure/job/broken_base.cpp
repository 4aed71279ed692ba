#include "measure/job/broken_base.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

const Problem* stopping_problem(const Report& report, const std::string& suite, Side side) {
  const auto found = std::ranges::find_if(report.problems, [&](const Problem& problem) {
    return problem.suite == suite && problem.stops_suite() && problem.side.value_or(Side::current) == side;
  });
  return found == report.problems.end() ? nullptr : &*found;
}

template <typename T>
void move_all(std::vector<T>& from, std::vector<T>& to) {
  std::ranges::move(from, std::back_inserter(to));
}

/// The search for one suite's baseline.
class SuiteRepair {
 public:
  SuiteRepair(Report& report, std::string suite, const BaseSearch& search)
      : report_(report), suite_(std::move(suite)), search_(search) {}

  void run(bool is_redefined) {
    std::optional<std::string> commit = report_.revision.previous.commit;
    // The rounds have repeated a process that failed, but nothing has repeated a build.
    const Problem* problem = stopping_problem(report_, suite_, Side::previous);
    if (is_redefined || (problem != nullptr && problem->step != Step::run)) attempt(*commit, false);
    for (std::size_t tried = 0; tried < most_fallbacks && is_broken(); ++tried) {
      commit = search_.parent_of(*commit, suite_);
      if (!commit) break;
      if (attempt(*commit, true) && is_broken()) attempt(*commit, false);
      ancestors_ = tried + 1;
    }
    if (is_broken() && ancestors_ > 0) {
      report_.notes.push_back(
          fmt::format("For {}, benchgate also tried {} of the previous commit, and found none that works.",
                      suite_, counted(ancestors_, "ancestor")));
    }
  }

 private:
  std::vector<std::string> broken_benchmarks() const {
    std::set<std::string> names;
    for (const Row& row : report_.rows) {
      if (row.id.suite == suite_ && row.lacks_working_baseline()) names.insert(row.id.name);
    }
    return {names.begin(), names.end()};
  }

  bool is_broken() const {
    return !report_.interrupted && stopping_problem(report_, suite_, Side::current) == nullptr &&
           (stopping_problem(report_, suite_, Side::previous) != nullptr || !broken_benchmarks().empty());
  }

  /// Returns whether the previous side was given other definition files than its own.
  bool attempt(const std::string& commit, bool shares_definitions) {
    if (!is_broken()) return false;
    const Problem* problem = stopping_problem(report_, suite_, Side::previous);
    AttemptResult result =
        search_.measure({commit, shares_definitions, suite_,
                         problem != nullptr ? std::vector<std::string>{} : broken_benchmarks()});
    Report& found = result.report;
    report_.interrupted = found.interrupted;
    if (!found.interrupted && std::ranges::none_of(found.problems, &Problem::stops_suite)) {
      for (Row& row : found.rows)
        row.previous_commit = commit == report_.revision.previous.commit ? "" : commit;
      problem != nullptr ? take_suite(found, commit, problem->message) : take_benchmarks(found, commit);
    }
    return result.redefined.contains(suite_);
  }

  std::string remedy_phrase(const std::string& commit) const {
    return commit == report_.revision.previous.commit
               ? "so it was tried again, and then worked"
               : fmt::format("so the comparison is with {}, the nearest ancestor that works",
                             short_commit(commit));
  }

  void take_suite(Report& found, const std::string& commit, const std::string& failure) {
    report_.notes.push_back(
        fmt::format("On the previous side of {}, {}, {}.", suite_, failure, remedy_phrase(commit)));
    std::erase_if(report_.rows, [&](const Row& row) { return row.id.suite == suite_; });
    std::erase_if(report_.problems, [&](const Problem& problem) {
      return problem.suite == suite_ && problem.step != Step::check;
    });
    std::erase_if(report_.methods, [&](const SuiteMethod& method) { return method.suite == suite_; });
    std::erase_if(report_.gpu_rounds, [&](const GpuRound& round) { return round.suite == suite_; });
    move_all(found.rows, report_.rows);
    move_all(found.problems, report_.problems);
    move_all(found.methods, report_.methods);
    move_all(found.gpu_rounds, report_.gpu_rounds);
    move_all(found.machine_code, report_.machine_code);
    for (std::string& note : found.notes) {
      if (std::ranges::count(report_.notes, note) == 0) report_.notes.push_back(std::move(note));
    }
  }

  void take_benchmarks(Report& found, const std::string& commit) {
    std::size_t taken = 0;
    for (Row& row : report_.rows) {
      if (!row.lacks_working_baseline()) continue;
      const auto compared = std::ranges::find(found.rows, row.id, &Row::id);
      if (compared == found.rows.end() || compared->status.previous != Status::ok) continue;
      row = *compared;
      ++taken;
    }
    if (taken == 0) return;
    report_.notes.push_back(fmt::format("On the previous side of {}, {} failed, {}.", suite_,
                                        counted(taken, "benchmark"), remedy_phrase(commit)));
    if (broken_benchmarks().empty())
      std::erase_if(report_.problems, [&](const Problem& problem) {
        return problem.suite == suite_ && problem.side == Side::previous && problem.step != Step::check;
      });
  }

  Report& report_;
  std::string suite_;
  const BaseSearch& search_;
  std::size_t ancestors_ = 0;
};

}  // namespace

void replace_broken_base(AttemptResult& first, const BaseSearch& search) {
  std::set<std::string> suites;
  for (const Problem& problem : first.report.problems) {
    if (problem.side == Side::previous) suites.insert(problem.suite);
  }
  for (const Row& row : first.report.rows) {
    if (row.lacks_working_baseline()) suites.insert(row.id.suite);
  }
  for (const std::string& suite : suites)
    SuiteRepair(first.report, suite, search).run(first.redefined.contains(suite));
}

}  // namespace benchgate
