#include "verdict/judge/merge.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate {
namespace {

template <typename T>
void append_all(std::vector<T>& all, std::vector<T>& part) {
  std::ranges::move(part, std::back_inserter(all));
}

/// Reports of several testbeds may have the same benchmarks.
void name_testbed(Report& part) {
  const auto extend = [&](std::string& suite) {
    suite += (suite.empty() ? "" : " ") + ('(' + part.testbed.name + ')');
  };
  for (Row& row : part.rows) extend(row.id.suite);
  for (Problem& problem : part.problems) extend(problem.suite);
  for (SuiteMethod& method : part.methods) extend(method.suite);
  for (GpuRound& round : part.gpu_rounds) extend(round.suite);
  std::ranges::for_each(part.checked, extend);
  for (CodeDiff& diff : part.machine_code) std::ranges::for_each(diff.suites, extend);
}

const Row* repeated_row(const std::vector<Report>& parts) {
  std::set<BenchmarkId> seen;
  for (const Report& part : parts) {
    for (const Row& row : part.rows) {
      if (!seen.insert(row.id).second) return &row;
    }
  }
  return nullptr;
}

/// As several testbeds do, even when a broken build has left them no rows.
bool repeats_a_shard(const std::vector<Report>& parts) {
  std::set<int> seen;
  return std::ranges::any_of(parts, [&](const Report& part) {
    return part.shard.count > 1 && !seen.insert(part.shard.index).second;
  });
}

/// Shards are left out, since each may be named after its runner.
bool names_several_testbeds(const std::vector<Report>& parts) {
  std::set<std::string> names;
  for (const Report& part : parts) {
    if (part.shard.count == 1 && !part.testbed.name.empty()) names.insert(part.testbed.name);
  }
  return names.size() > 1;
}

/// Each testbed's shards make a whole. With no row twice, they are all one whole, whatever their machines are
/// called.
std::vector<Problem> missing_shards(const std::vector<Report>& parts, bool by_testbed) {
  std::map<std::string, std::pair<int, std::set<int>>> wholes;
  for (const Report& part : parts) {
    if (part.shard.count == 1) continue;
    auto& [count, present] =
        wholes.try_emplace(by_testbed ? part.testbed.name : "", part.shard.count, std::set<int>{})
            .first->second;
    if (count != part.shard.count)
      throw InputError(
          fmt::format("one report is a shard of {}, and another of {}", count, part.shard.count));
    if (!present.insert(part.shard.index).second)
      throw InputError(fmt::format("shard {}/{} is given twice", part.shard.index, count));
  }
  std::vector<Problem> problems;
  for (const auto& [testbed, whole] : wholes) {
    for (int index = 1; index <= whole.first; ++index) {
      if (!whole.second.contains(index))
        problems.push_back(
            {.suite = testbed,
             .message = fmt::format("the report of shard {}/{} is missing, so its suites were not judged",
                                    index, whole.first)});
    }
  }
  return problems;
}

/// The target branch may have changed its suites while the shards ran.
std::vector<Problem> unmeasured_suites(const std::vector<Report>& parts, bool by_testbed) {
  std::set<std::pair<std::string, std::string>> left;
  for (const Report& part : parts) {
    for (const std::string& suite : part.shard.planned)
      left.emplace(by_testbed ? part.testbed.name : "", suite);
  }
  for (const Report& part : parts) {
    for (const std::string& suite : part.shard.suites)
      left.erase({by_testbed ? part.testbed.name : "", suite});
  }
  std::vector<Problem> problems;
  problems.reserve(left.size());
  for (const auto& [testbed, suite] : left)
    problems.push_back(
        {.suite = suite,
         .message = fmt::format("no shard measured the suite {}; run all the shards again", suite)});
  return problems;
}

/// Why the parts that compared nothing were no error by themselves.
EmptyReason shared_reason(const std::vector<Report>& parts) {
  if (std::ranges::all_of(parts, [](const Report& part) { return part.verdict == ReportVerdict::unchanged; }))
    return EmptyReason::nothing_to_run;
  return std::ranges::count(parts, ReportVerdict::error, &Report::verdict) > 0 ? EmptyReason::none
                                                                               : EmptyReason::no_baseline;
}

void check_commits(const std::vector<Report>& parts) {
  for (const Report& part : parts) {
    for (const Side side : both_sides) {
      const std::string& first = parts.front().revision[side].commit;
      const std::string& own = part.revision[side].commit;
      if (own != first)
        throw InputError(fmt::format("the reports have different {} commits: {} and {}", name_of(side),
                                     short_commit(first), short_commit(own)));
    }
  }
}

}  // namespace

Report merge_reports(std::vector<Report> parts) {
  check_commits(parts);
  const bool by_testbed =
      repeated_row(parts) != nullptr || repeats_a_shard(parts) || names_several_testbeds(parts);
  Report all{.testbed = parts.front().testbed,
             .revision = parts.front().revision,
             .problems = missing_shards(parts, by_testbed)};
  if (all.problems.empty()) all.problems = unmeasured_suites(parts, by_testbed);
  if (by_testbed) {
    std::ranges::for_each(parts, name_testbed);
    all.testbed = {};
  }
  if (const Row* row = repeated_row(parts))
    throw InputError(fmt::format("two reports have {} on one testbed; give each machine its own --testbed",
                                 printable(row->id.name)));

  const EmptyReason reason = shared_reason(parts);
  const auto wholes = static_cast<std::size_t>(
      std::ranges::count_if(parts, [](const Report& part) { return part.shard.index == 1; }));
  Policy policy{.fail_on = {}};
  std::set<std::string> notes;
  Libraries libraries;
  std::map<std::string, bool> is_run_anywhere;
  for (Report& part : parts) {
    // Its rows may be the only sign that it compared nothing, and the other parts' rows would hide that.
    if (part.verdict == ReportVerdict::error && part.problems.empty() && !part.interrupted &&
        parts.size() > 1)
      all.problems.push_back({.message = fmt::format("nothing could be compared in part {} of the report",
                                                     &part - parts.data() + 1)});
    append_all(all.rows, part.rows);
    append_all(all.problems, part.problems);
    append_all(all.machine_code, part.machine_code);
    append_all(all.gpu_rounds, part.gpu_rounds);
    append_all(all.methods, part.methods);
    append_all(all.checked, part.checked);
    for (const auto& [name, is_run] : part.changed_kernels) is_run_anywhere[name] |= is_run;
    libraries.merge(Libraries(part.testbed.libraries));
    all.previous_libraries.merge(part.previous_libraries);
    all.interrupted = all.interrupted || part.interrupted;
    for (const RunArguments& arguments : part.arguments) {
      if (std::ranges::count(all.arguments, arguments) == 0) all.arguments.push_back(arguments);
    }
    for (std::string& note : part.notes) {
      if (notes.insert(note).second) all.notes.push_back(std::move(note));
    }
    for (const ReportVerdict verdict : part.fail_on) {
      if (std::ranges::count(policy.fail_on, verdict) == 0) policy.fail_on.push_back(verdict);
    }
    if (all.testbed.device.empty() && !by_testbed) all.testbed = part.testbed;
  }
  for (const auto& [name, is_run] : is_run_anywhere) all.changed_kernels.push_back({name, is_run});
  all.testbed.libraries = std::move(libraries);
  if (wholes > 1)
    all.notes.push_back(
        fmt::format("This joins {} separate comparisons, each with its own chance of a false alarm. Shards "
                    "would share one.",
                    wholes));
  conclude(all, policy, reason);
  return all;
}

}  // namespace benchgate
