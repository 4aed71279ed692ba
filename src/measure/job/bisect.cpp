#include "measure/job/bisect.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/format.h>

#include "core/model/report_json.hpp"
#include "core/system/crypto.hpp"
#include "core/system/git.hpp"
#include "core/system/secrets.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "measure/job/job_runner.hpp"
#include "measure/session/toolchain.hpp"
#include "verdict/judge/bisect_search.hpp"
#include "verdict/judge/conclusion.hpp"

namespace benchgate {
namespace {

/// The good commit, and then the first-parent line from it to the bad one.
std::vector<Commit> line_between(const Git& repository, const Sides<Revision>& ends) {
  const auto& [good, bad] = ends;
  if (good.commit == bad.commit) throw InputError("GOOD and BAD are the same commit");
  if (repository.merge_base(good.commit, bad.commit) != good.commit) {
    throw InputError(fmt::format(R"("{}" is not an ancestor of "{}"; GOOD, the older commit, comes first)",
                                 printable(good.label), printable(bad.label)));
  }
  const std::string count =
      repository.run({"rev-list", "--first-parent", "--count", bad.commit, '^' + good.commit});
  std::vector<Commit> line = repository.first_parent_line(bad.commit, std::stoul(count));
  line.push_back({.id = good.commit});
  std::ranges::reverse(line);
  return line;
}

/// Each value is the child of the one before it.
std::vector<Commit> line_of(const Variation& variation) {
  std::vector<Commit> line;
  for (const std::string& value : variation.values) {
    Commit step{.id = value};
    if (!line.empty()) step.parents = {line.back().id};
    line.push_back(std::move(step));
  }
  return line;
}

/// Steps are reused only by a search that would have measured them in the same way.
std::string search_key(JobSpec job, const Variation& variation) {
  for (const Side side : both_sides) job.revision[side].label.clear();
  return sha256_hex(fmt::format("{}{}{}{}", job_to_json(job), toolchain_fingerprint(job.environment),
                                variation.name, fmt::join(variation.values, "\n")))
      .substr(0, 16);
}

class BisectRun {
 public:
  BisectRun(const JobSpec& job, const Variation& variation, std::vector<Commit> line, fs::path log_folder,
            const ProgressSink& progress)
      : job_(job),
        variation_(variation),
        line_(std::move(line)),
        log_folder_(std::move(log_folder)),
        progress_(progress),
        steps_folder_(fs::path(job.cache_folder) / ("steps-" + search_key(job, variation))) {}

  Bisection run() && {
    result_.variable = variation_.name;
    const Sides<std::string> ends{line_.front().id, line_.back().id};
    result_.report = compare(ends, {});
    result_.suspects = search_range(ends, result_.report, {});
    while (!pending_.empty()) {
      const BisectStep step = std::move(pending_.front());
      pending_.pop_front();
      take(step);
    }
    std::ranges::stable_sort(result_.findings, {},
                             [&](const BisectFinding& one) { return place_of(one.candidates.back().id); });
    if (resumed_ > 0) result_.notes.push_back(fmt::format("Resumed after {}.", counted(resumed_, "step")));
    if (result_.findings.empty() && !result_.suspects.empty()) {
      result_.notes.emplace_back(
          "It was slower once, but not in fresh rounds. Check this machine's noise with benchgate "
          "calibrate.");
    }
    remove_tree(steps_folder_);
    result_.ends = ends;
    mask_values();
    return std::move(result_);
  }

 private:
  std::size_t place_of(const std::string& commit) const {
    return std::size_t(std::ranges::find(line_, commit, &Commit::id) - line_.begin());
  }

  std::string name_of_step(const std::string& id) const { return result_.step_name(mask_secrets(id)); }

  /// Only at the end, since two values may differ in nothing but a secret.
  void mask_values() {
    if (!job_.varies()) return;
    const auto mask = [](std::string& value) { value = mask_secrets(value); };
    for (const Side side : both_sides) mask(result_.ends[side]);
    for (Probe& probe : result_.probes) {
      mask(probe.commit);
      mask(probe.against);
    }
    for (BisectFinding& finding : result_.findings) {
      for (Commit& candidate : finding.candidates) mask(candidate.id);
    }
  }

  void take(const BisectStep& step) {
    const std::vector<Row>& rows = step.state.rows;
    const Report report = compare(step.ends, step.state, step.is_confirmation());
    if (!step.is_confirmation()) add_probe(step.ends, report, rows);
    const BisectProgress progress = take_step(step, report.rows, line_);
    pending_.insert(pending_.begin(), progress.steps.begin(), progress.steps.end());
    for (const BisectResult& result : progress.results) add_finding(result, report);
    for (const Sides<std::string>& range : progress.further_ranges)
      search_range(range, compare(range, {.rows = rows, .range = range}), rows);
  }

  /// Starts a search for the rows that got worse in the range's report, and returns them.
  std::vector<Row> search_range(const Sides<std::string>& range, const Report& report,
                                const std::vector<Row>& measured) {
    std::vector<Row> worse;
    std::ranges::copy_if(report.rows, std::back_inserter(worse), got_worse);
    if (!worse.empty() || !measured.empty()) add_probe(range, report, worse.empty() ? measured : worse);
    if (!worse.empty()) pending_.push_back(next_step({worse, range, range}, line_));
    return worse;
  }

  /// Each report is kept until the end, so that a search that was interrupted can replay it.
  Report compare(const Sides<std::string>& ends, const BisectState& search, bool compare_code = false) {
    const JobSpec job = job_for(ends, search.rows);
    const std::string key = sha256_hex(fmt::format("{} {}", ++comparisons_, job_to_json(job)));
    const fs::path file = steps_folder_ / (key.substr(0, 16) + ".json");
    if (fs::exists(file)) {
      try {
        Report report = report_from_json(read_file(file, limits::result_file_bytes));
        ++resumed_;
        return report;
      } catch (const InputError& error) {
        result_.notes.push_back(fmt::format("A step could not be read, and was repeated: {}.", error.what()));
      }
    }
    Report report = measure(job, ends, search.rows.empty() ? ends : search.range, compare_code);
    fs::create_directories(steps_folder_);
    write_file_atomically(file, report_to_json(report));
    return report;
  }

  JobSpec job_for(const Sides<std::string>& ends, const std::vector<Row>& rows) const {
    JobSpec job = job_;
    for (const Side side : both_sides) {
      if (job_.varies()) job.revision[side].setting = variation_.setting(place_of(ends[side]));
      if (!job_.varies()) job.revision[side] = {ends[side]};
    }
    if (rows.empty()) return job;
    RowPatterns patterns = patterns_for_rows(rows);
    job.suites = std::move(patterns.suites);
    job.filters = std::move(patterns.filters);
    return job;
  }

  Report measure(const JobSpec& job, const Sides<std::string>& ends, const Sides<std::string>& left,
                 bool compare_code) const {
    const std::string later = name_of_step(ends.current);
    const std::string stage = fmt::format("{} against {}, {} left", later, name_of_step(ends.previous),
                                          counted(commits_in(left, line_).size() - 1, result_.noun()));
    const auto progress = [&](const std::string& text) { progress_(stage + ": " + text); };
    const std::string logs = job.varies() ? fmt::format("value-{}", place_of(ends.current) + 1) : later;
    try {
      return run_paired_job(job, log_folder_ / logs, progress, compare_code);
    } catch (const InputError& error) {
      // Once the two ends have worked, the fault is this commit's.
      if (result_.suspects.empty()) throw;
      return error_report(job.revision, job.testbed, {.message = error.what()});
    }
  }

  void add_probe(const Sides<std::string>& ends, const Report& report, const std::vector<Row>& sought) {
    Probe& probe = result_.probes.emplace_back(judge_probe(report, sought));
    probe.commit = ends.current;
    probe.subject = line_[place_of(ends.current)].subject;
    probe.against = ends.previous;
  }

  void add_finding(const BisectResult& result, const Report& report) {
    if (result.ending == BisectEnding::not_reproduced) return;
    const std::vector<Row>& rows = result.state.rows;
    const std::span<const Commit> candidates = commits_in(result.state.range, line_).subspan(1);
    for (BisectFinding& known : result_.findings) {
      // Noise can part rows that have one culprit.
      if (known.ending != result.ending ||
          !std::ranges::equal(known.candidates, candidates, {}, &Commit::id, &Commit::id))
        continue;
      known.rows.insert(known.rows.end(), rows.begin(), rows.end());
      return;
    }
    BisectFinding& finding = result_.findings.emplace_back(
        BisectFinding{result.ending, {candidates.begin(), candidates.end()}, rows, {}, report});
    if (std::string note = note_for(finding); !note.empty()) finding.notes.push_back(std::move(note));
  }

  std::string note_for(const BisectFinding& finding) const {
    if (finding.ending == BisectEnding::range && finding.candidates.size() == 1) {
      return "The good commit is on a branch that was merged, so it is not this commit's first parent. Start "
             "from an older one to narrow the range.";
    }
    const std::vector<std::string>& parents = finding.candidates.back().parents;
    const auto fork = finding.ending == BisectEnding::culprit && parents.size() > 1
                          ? Git(job_.repository).merge_base(parents[0], parents[1])
                          : std::nullopt;
    if (!fork) return ending_note(finding.ending, result_.noun());
    return fmt::format("This is a merge. To search its branch, bisect from {} to {}.",
                       result_.step_name(*fork), result_.step_name(parents[1]));
  }

  const JobSpec& job_;
  const Variation& variation_;
  std::vector<Commit> line_;
  fs::path log_folder_;
  const ProgressSink& progress_;
  fs::path steps_folder_;
  std::deque<BisectStep> pending_;
  std::size_t comparisons_ = 0;
  std::size_t resumed_ = 0;
  Bisection result_;
};

}  // namespace

Bisection bisect(JobSpec job, const Variation& variation, const fs::path& log_folder,
                 const ProgressSink& progress) {
  std::vector<Commit> line =
      job.varies() ? line_of(variation) : line_between(Git(job.repository), job.revision);
  // Each tree gets a clean build that is kept, so that none is built twice. They lie apart from the builds
  // of `benchgate run`, which they would otherwise push out of the cache.
  const fs::path folder = fs::path(job.cache_folder) / "bisect";
  fs::create_directories(job.cache_folder);
  FileLock lock(fs::path(folder) += ".lock");
  lock.acquire(FileLock::Access::exclusive,
               [&] { progress("Waiting for another bisect in this repository"); });
  if (std::exchange(job.rebuild, false)) remove_tree(folder);
  fs::create_directories(folder);
  job.cache_folder = folder;
  job.workspace = WorkspaceKind::shared;
  job.trust = {"bisect", "bisect"};
  job.keeps_downloads = !job.varies();
  // One set of rules, and of shared definitions, for every step.
  if (!job.varies()) job.policy_commit = job.definition_commit = job.revision.current.commit;
  return BisectRun(job, variation, std::move(line), log_folder, progress).run();
}

}  // namespace benchgate
