#include <utility>

#include <fmt/core.h>

#include "app/ci_job/credentials.hpp"
#include "app/cli/comment_options.hpp"
#include "app/cli/history_place.hpp"
#include "app/cli/lineage.hpp"
#include "app/cli/options.hpp"
#include "app/cli/result_files.hpp"
#include "core/system/job_log.hpp"
#include "core/util/text.hpp"
#include "verdict/judge/recorded.hpp"

namespace benchgate::cli {
namespace {

double parse_alert_line(const std::string& text) {
  const auto percent =
      text.ends_with('%') ? parse_number(trim(text.substr(0, text.size() - 1))) : std::nullopt;
  if (!percent || *percent < 0)
    throw InputError(fmt::format(R"("{}" is not a ratio such as 150%)", printable(text)));
  return *percent / 100;
}

class RecordCommand {
 public:
  explicit RecordCommand(CLI::App& command)
      : policy_(command), output_(command, true), comments_(command), place_(command) {
    command.add_option("FILE", file_, "A result file, or - for standard input")->required();
    add_reading_options(command, reading_);
    command.add_flag("--go-package-suffix", reading_.go_package_suffix,
                     "Name a Go benchmark's package even when there is only one");
    command.add_option("--suite", suite_, "By default the only one there is, or else Benchmark")
        ->type_name("NAME");
    command.add_option("--testbed", testbed_, "The machine's name; each has a history of its own")
        ->type_name("NAME");
    command.add_option("--commit", commit_, "What was measured; by default HEAD")->type_name("COMMIT");
    command
        .add_option("--base", base_, "What to compare with; by default the parent, or a branch's fork point")
        ->type_name("COMMIT");
    command
        .add_option("--pull-request", pull_request_, "Comment there, and keep the results out of the history")
        ->check(CLI::Range(1, INT32_MAX).description(""))
        ->type_name("NUMBER");
    command.add_flag("--any-branch", any_branch_,
                     "Keep the results, whichever branch a CI job with a shallow checkout is for");
    command.add_flag("--no-save", no_save_, "Only judge");
    command.add_flag("--exit-zero", exit_zero_, "Exit with 0 whatever the verdict");
    define_thresholds(command);
    command.footer(
        "Examples:\n  benchgate record results.json --database bench.db --testbed m2\n"
        "  BENCHGATE_TOKEN=... benchgate record results.json --server https://bench.example.com");
  }

  int operator()() const {
    const Policy policy = load_policy();
    const std::optional<AlertLines> lines = alert_lines();
    ResultSet results = read_result_file(file_, reading_);
    const std::optional<Git> git = surrounding_repository();
    const Credentials credentials = read_credentials(git);
    const CiEvent event = read_event(git);
    comments_.check(event.repository, credentials);
    Lineage lineage = trace_lineage(git, commit_, base_);
    Recording& recording = lineage.recording;
    recording.pull_request = event.kind == CiEvent::Kind::pull_request && (pull_request_ > 0 || !any_branch_)
                                 ? event.pull_request
                                 : 0;
    Report& report = recording.report;
    report.revision.current.commit = recording.line.front().id;
    report.testbed = results.testbed;
    report.testbed.name = !testbed_.empty() ? testbed_ : default_testbed;

    auto archive = place_.open(event.repository, credentials.server_token,
                               reading_.tool ? std::string(name_of(*reading_.tool)) : "");
    const bool knows_ancestry =
        recording.knows_ancestry && (lineage.candidates.empty() || git->resolve(lineage.candidates.front()));
    const BaselineQuery query{name_suite(results, *archive), report.testbed.name,
                              report.revision.current.commit, lineage.candidates, knows_ancestry};
    History history = archive->baseline(query);
    note_baseline(report, history, query);
    judge_recorded(report, results, std::move(history), policy, lines);
    PublisherSettings settings = comments_.settings_for(report);
    // A pull request's job often measures its test merge.
    settings.other_heads = recording.line.front().parents;
    settings.other_heads.push_back(event.head);
    Publisher publisher(event, credentials.forge, std::move(settings));
    publisher.apply_label(report);
    if (!no_save_ && belongs_in_history(event, recording)) archive->save(recording);
    archive.reset();
    const int code = output_.print(report);
    publisher.publish(report);
    return exit_zero_ ? 0 : code;
  }

 private:
  CiEvent read_event(const std::optional<Git>& git) const {
    CiEvent event = read_ci_event(/*needs_file=*/false);
    // The end of origin's address does not tell GitLab's subgroups apart.
    event.repository = place_.repository_name(git, event.system == CiSystem::gitlab ? event.repository : "");
    if (pull_request_ > 0) choose_pull_request(event, pull_request_);
    return event;
  }

  /// Without its ancestors, another branch's commit would pass for the default branch's.
  bool belongs_in_history(const CiEvent& event, const Recording& recording) const {
    const bool is_elsewhere =
        event.kind != CiEvent::Kind::push ||
        (!event.branch.empty() && !event.default_branch.empty() && !event.is_on_default_branch());
    if (any_branch_ || pull_request_ > 0 || recording.knows_ancestry || !is_elsewhere) return true;
    print_warning(
        "the results were not stored, because this job is not for the default branch; --any-branch stores "
        "them");
    return false;
  }

  void define_thresholds(CLI::App& command) {
    add_parsed(command, "--unpaired-threshold", unpaired_threshold_, parse_percentage,
               "The smallest change to report while the history is short")
        ->type_name("PERCENT");
    add_parsed(command, "--alert-threshold", alert_, parse_alert_line,
               "Judge as github-action-benchmark does: 150% alerts at 1.5 times worse")
        ->type_name("RATIO");
    add_parsed(command, "--fail-threshold", fail_, parse_alert_line, "Fail only beyond this ratio")
        ->type_name("RATIO");
  }

  std::optional<AlertLines> alert_lines() const {
    if (!alert_) return std::nullopt;
    if (fail_.value_or(*alert_) < *alert_)
      throw InputError("--fail-threshold must not be lower than --alert-threshold");
    return AlertLines{*alert_, fail_.value_or(*alert_)};
  }

  Policy load_policy() const {
    Policy policy = policy_.load();
    // First, so that the file's rules win.
    policy.rules.append(std::exchange(policy.rules, {{.unpaired_threshold = unpaired_threshold_}}));
    if (fail_ && !alert_) policy.rules.push_back({.fail_at = std::max(0.0, *fail_ - 1)});
    return policy;
  }

  std::string name_suite(ResultSet& results, Archive& archive) const {
    const std::string own = results.benchmarks.front().id.suite;
    std::string suite = !suite_.empty() ? suite_
                        : !own.empty()  ? own
                                        : archive.only_suite().value_or("Benchmark");
    for (Result& result : results.benchmarks) {
      if (result.id.suite != own)
        throw InputError(printable(file_) + ": it holds several suites; record one at a time");
      result.id.suite = suite;
    }
    return suite;
  }

  static void note_baseline(Report& report, const History& history, const BaselineQuery& query) {
    if (history.commits.empty() ||
        (!query.candidates.empty() && query.candidates.front() == history.commits.back()))
      return;
    const bool is_ancestor = std::ranges::count(query.candidates, history.commits.back()) > 0;
    report.notes.push_back(
        is_ancestor
            ? fmt::format("The base {} has no results, so this compares with its nearest ancestor that has.",
                          short_commit(query.candidates.front()))
            : "The base has no results or is unknown, so this compares with the latest recorded commit. A "
              "clone with its whole history would find the nearest ancestor.");
  }

  PolicyOptions policy_;
  OutputOptions output_;
  CommentOptions comments_;
  HistoryPlace place_;
  std::string file_;
  ReadOptions reading_;
  std::string suite_;
  std::string testbed_;
  std::string commit_;
  std::string base_;
  int pull_request_ = 0;
  bool any_branch_ = false;
  bool no_save_ = false;
  bool exit_zero_ = false;
  std::optional<double> unpaired_threshold_;
  std::optional<double> alert_;
  std::optional<double> fail_;
};

}  // namespace

Action define_record(CLI::App& command) {
  return action_of<RecordCommand>(command);
}

}  // namespace benchgate::cli
