#include "measure/job/bisect.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/system/crypto.hpp"
#include "core/system/git.hpp"
#include "core/system/secrets.hpp"
#include "core/util/error.hpp"
#include "core/util/glob.hpp"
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
    Commit step{.id = mask_secrets(value)};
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
        state_file_(fs::path(job.cache_folder) / (search_key(job, variation) + ".json")) {}

  Bisection run() && {
    resume();
    result_.variable = variation_.name;
    result_.ends = {line_.front().id, line_.back().id};
    if (result_.suspects.empty() && !compare_ends()) return std::move(result_);
    narrow_job();
    while (const auto next = next_probe(speeds())) record(*next, compare(0, *next, false));
    confirm(narrowest_bounds(speeds()));
    fs::remove(state_file_);
    return std::move(result_);
  }

 private:
  void resume() {
    if (!fs::exists(state_file_)) return;
    try {
      result_ = bisection_from_json(read_file(state_file_, limits::result_file_bytes));
      result_.notes.push_back(fmt::format("Resumed after {}.", counted(result_.probes.size(), "step")));
    } catch (const InputError& error) {
      result_.notes.push_back(
          fmt::format("The earlier steps could not be read, and were repeated: {}.", error.what()));
    }
  }

  Speeds speeds() const {
    Speeds known(line_.size());
    for (const Probe& probe : result_.probes) {
      const auto place = std::ranges::find(line_, probe.commit, &Commit::id);
      if (place != line_.end()) known[static_cast<std::size_t>(place - line_.begin())] = probe.speed;
    }
    known.front() = Speed::fast;
    known.back() = Speed::slow;
    return known;
  }

  Report compare(std::size_t earlier, std::size_t later, bool compare_code) const {
    JobSpec job = job_;
    if (job.varies()) {
      job.revision.previous.setting = variation_.setting(earlier);
      job.revision.current.setting = variation_.setting(later);
    } else {
      job.revision = {{line_[earlier].id}, {line_[later].id}};
    }
    const auto [fast, slow] = narrowest_bounds(speeds());
    const std::string commit = result_.step_name(line_[later].id);
    const std::string stage =
        fmt::format("{} against {}, {} left", commit, result_.step_name(line_[earlier].id),
                    counted(slow - fast, result_.noun()));
    const auto progress = [&](const std::string& text) { progress_(stage + ": " + text); };
    try {
      return run_paired_job(job, log_folder_ / (job.varies() ? fmt::format("value-{}", later + 1) : commit),
                            progress, compare_code);
    } catch (const InputError& error) {
      // Once the two ends have worked, the fault is this commit's.
      if (result_.suspects.empty()) throw;
      return error_report(job.revision, job.testbed, {.message = error.what()});
    }
  }

  void record(std::size_t place, const Report& report) {
    Probe& probe = result_.probes.emplace_back(judge_probe(report, result_.suspects));
    probe.commit = line_[place].id;
    probe.subject = line_[place].subject;
    write_file_atomically(state_file_, bisection_to_json(result_));
  }

  /// False if there is nothing to look for.
  bool compare_ends() {
    Report report = compare(0, line_.size() - 1, false);
    result_.suspects = suspects_in(report);
    if (!result_.suspects.empty()) {
      record(line_.size() - 1, report);
      return true;
    }
    const bool failed = report.verdict == ReportVerdict::error ||
                        report.verdict == ReportVerdict::unconfirmed || !report.problems.empty() ||
                        std::ranges::none_of(report.rows, [](const Row& row) {
                          return row.value.previous && row.value.current;
                        });
    result_.outcome = failed ? BisectOutcome::error : BisectOutcome::not_slower;
    result_.report = std::move(report);
    return false;
  }

  void narrow_job() {
    std::set<std::string> suites;
    std::set<std::string> names;
    for (const Suspect& suspect : result_.suspects) {
      suites.insert(escape_glob(suspect.id.suite));
      names.insert(escape_glob(suspect.id.name));
      if (!suspect.previous_name.empty()) names.insert(escape_glob(suspect.previous_name));
    }
    job_.suites = {suites.begin(), suites.end()};
    job_.filters = {names.begin(), names.end()};
  }

  /// Fresh rounds, because a search picks its answer for having looked slow.
  void confirm(Sides<std::size_t> bounds) {
    const Report& report = result_.report.emplace(compare(bounds.previous, bounds.current, true));
    const Probe probe = judge_probe(report, result_.suspects);
    const bool confirmed = probe.speed == Speed::slow;
    const Commit& last = line_[bounds.current];
    const bool is_child = !last.parents.empty() && last.parents.front() == line_[bounds.previous].id;
    result_.outcome = confirmed && is_child ? BisectOutcome::found : BisectOutcome::range;
    const auto first = line_.begin() + std::ptrdiff_t(confirmed ? bounds.previous + 1 : 1);
    result_.candidates = {first, line_.begin() + std::ptrdiff_t(bounds.current + 1)};
    if (!confirmed) return result_.notes.push_back(why_unconfirmed(probe, bounds));
    note_how_to_narrow(last, bounds, is_child);
    const auto fails = [](const Suspect& suspect) { return !suspect.ratio; };
    if (probe.note.empty() && std::ranges::any_of(result_.suspects, fails)) {
      result_.notes.push_back(fmt::format(
          "The benchmarks still run at {0}. To find where they began to fail, bisect from {0} to {1}.",
          result_.step_name(last.id), result_.step_name(line_.back().id)));
    }
    note_unexplained(report, last);
  }

  std::string why_unconfirmed(const Probe& probe, Sides<std::size_t> bounds) const {
    const std::string slow = result_.step_name(line_[bounds.current].id);
    const std::string fast = result_.step_name(line_[bounds.previous].id);
    if (probe.speed == Speed::skipped) {
      return fmt::format("{} is slower than the good end, but could not be compared with {}: {}.", slow, fast,
                         probe.note);
    }
    if (bounds.previous == 0) {
      return fmt::format(
          "{} was slower than the good end once, but not in fresh rounds. Check this machine's noise "
          "with benchgate calibrate.",
          slow);
    }
    return fmt::format(
        "{} is slower than the good end, but not clearly slower than {}. The slowdown may have built up "
        "in several small steps.",
        slow, fast);
  }

  void note_how_to_narrow(const Commit& last, Sides<std::size_t> bounds, bool is_child) {
    if (bounds.current > bounds.previous + 1) {
      result_.notes.push_back(
          fmt::format("The other {}s in the range could not be built, run or decided.", result_.noun()));
    } else if (!is_child) {
      result_.notes.emplace_back(
          "The good commit is on a branch that was merged, so it is not this commit's first parent. Start "
          "from an older one to narrow the range.");
    } else if (last.parents.size() > 1) {
      const auto fork = Git(job_.repository).merge_base(last.parents[0], last.parents[1]);
      if (fork) {
        result_.notes.push_back(fmt::format("This is a merge. To search its branch, bisect from {} to {}.",
                                            result_.step_name(*fork), result_.step_name(last.parents[1])));
      }
    }
  }

  /// The suspects that the first slow commit left as they were.
  void note_unexplained(const Report& confirmation, const Commit& last) {
    const auto unexplained = std::ranges::count_if(result_.suspects, [&](const Suspect& suspect) {
      return suspect.ratio && judge_probe(confirmation, {&suspect, 1}).speed == Speed::fast;
    });
    if (unexplained == 0) return;
    const std::string& bad = line_.back().id;
    result_.notes.push_back(
        last.id == bad
            ? fmt::format("{} of the benchmarks may have got slower in several small steps.", unexplained)
            : fmt::format("{} of the benchmarks got slower elsewhere. To find where, bisect from {} to {}.",
                          unexplained, result_.step_name(last.id), result_.step_name(bad)));
  }

  JobSpec job_;
  const Variation& variation_;
  std::vector<Commit> line_;
  fs::path log_folder_;
  const ProgressSink& progress_;
  fs::path state_file_;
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
