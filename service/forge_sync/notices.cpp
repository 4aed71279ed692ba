#include "forge_sync/notices.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/system/crypto.hpp"
#include "core/util/text.hpp"
#include "jobs/acceptance.hpp"
#include "jobs/job_facts.hpp"
#include "reporting/forge/github.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/render/markdown_text.hpp"
#include "reporting/render/regression_wording.hpp"
#include "reporting/render/render.hpp"
#include "reporting/store/regressions.hpp"
#include "reporting/store/runs.hpp"
#include "reporting/store/server_state.hpp"
#include "verdict/judge/regression_rules.hpp"

namespace benchgate {
namespace {

/// What the sentences around the reports can add up to.
constexpr std::size_t framing_bytes = 5000;
constexpr std::size_t room_for_reports = largest_comment - framing_bytes;

/// One testbed's part.
struct Section {
  store::Job job;
  std::optional<Report> report;
  bool spans_commits = false;
  std::string page;

  TestbedOutcome outcome() const {
    return {job.testbed, report ? &*report : nullptr, check_without_report()};
  }

  Check check_without_report() const {
    switch (job.state) {
      case store::JobState::draft:
        return {CheckState::queued, "waiting until the pull request is ready for review"};
      case store::JobState::unapproved:
        return {CheckState::needs_approval, "waiting for a maintainer's approval"};
      case store::JobState::queued:
        return {CheckState::queued, "queued"};
      case store::JobState::running:
        return {CheckState::running, "measuring"};
      default:
        break;
    }
    return job.run ? Check{CheckState::neutral, "its report has been pruned"}
                   : Check{CheckState::cancelled, "cancelled: " + job.detail};
  }

  std::string markdown(std::size_t most_bytes) const {
    return render_report(*report, {.format = Format::markdown,
                                   .most_bytes = most_bytes,
                                   .stored_at = fmt::format("/api/v1/repositories/{}/runs/{}/report",
                                                            job.repository, *job.run),
                                   .page = page,
                                   .suggest_bisect = spans_commits});
  }
};

class BatchText {
 public:
  BatchText(const store::Database& database, const Settings& settings, const store::Batch& batch) {
    for (const store::Job& job : batch) {
      auto report = accepted_report(database, job);
      const bool spans = report && spans_commits(database, job, *report);
      sections_.push_back({job, std::move(report), spans, settings.job_page(job.repository, job.id)});
    }
  }

  bool has_report() const {
    return std::ranges::any_of(sections_, [](const Section& section) { return section.report.has_value(); });
  }

  PublicationPlan plan() const {
    using Kind = ChangeEvent::Kind;
    std::vector<TestbedOutcome> outcomes(sections_.size());
    std::ranges::transform(sections_, outcomes.begin(), &Section::outcome);
    const store::JobKind kind = sections_.front().job.kind;
    return plan_publication({kind == store::JobKind::pull_request  ? Kind::pull_request
                             : kind == store::JobKind::merge_group ? Kind::merge_queue
                                                                   : Kind::default_branch},
                            outcomes, {});
  }

  store::Id worst_job() const {
    return std::ranges::max_element(sections_, {},
                                    [](const Section& section) { return check_of(section.outcome()).state; })
        ->job.id;
  }

  std::string markdown(std::size_t most_bytes) const {
    if (sections_.size() == 1 && has_report()) return sections_.front().markdown(most_bytes);
    std::string text = fmt::format("## benchgate: {}\n", inert_text(abbreviate(plan().check.title, 1000)));
    if (!has_report()) return text + without_report(sections_.front().job);
    const std::size_t share = (most_bytes - text.size()) / sections_.size();
    for (const Section& section : sections_) {
      const std::string label =
          fmt::format("\n---\n**{}**\n\n", inert_text(abbreviate(section.job.testbed, 100)));
      text += label + (section.report ? section.markdown(share - label.size())
                                      : inert_text(section.check_without_report().title) + '\n');
    }
    return text;
  }

 private:
  static std::string without_report(const store::Job& job) {
    if (job.state != store::JobState::unapproved)
      return fmt::format("Current {}\n", code_span(short_commit(job.head)));
    return "This comes from a fork, and benchmarks run its code on the project's machines. After reading it, "
           "someone with write permission can approve this one commit by commenting:\n\n" +
           code_block("/benchgate run " + job.head);
  }

  std::vector<Section> sections_;
};

std::string narrowing_of(const store::Job& job) {
  std::string options;
  for (const std::string& suite : job.suites) options += " --suite " + shell_quote(suite);
  for (const std::string& filter : job.filters) options += " --filter " + shell_quote(filter);
  return abbreviate(trim(options), 500);
}

}  // namespace

std::string comment_marker(const store::Database& database, const std::string& subject) {
  return fmt::format("<!-- benchgate {} -->",
                     hmac_sha256_hex(store::server_key(database), subject).substr(0, 16));
}

Check check_for(const store::Database& database, const Settings& settings, const store::Batch& batch) {
  const BatchText text(database, settings, batch);
  Check check = text.plan().check;
  check.url = settings.job_page(batch.front().repository, text.worst_job());
  if (!settings.forge->access.is_app()) return check;
  check.summary = text.markdown(room_for_reports);
  for (const store::Job& job : batch) {
    const std::string progress = latest_progress(settings, job);
    if (!progress.empty() && check.summary.size() < largest_comment - 1000)
      check.summary += '\n' + inert_text(abbreviate(job.testbed + ": " + progress, 200)) + '\n';
  }
  return check;
}

PlannedComment pull_request_notice(const store::Database& database, const Settings& settings,
                                   const store::Job& job) {
  store::Batch whole = store::latest_batch(database, job);
  store::Batch narrowed = store::latest_batch(database, job, {.narrowed = true});
  if (!whole.empty() && !narrowed.empty() && narrowed.front().head != whole.front().head) narrowed.clear();
  const std::size_t room = room_for_reports / (whole.empty() || narrowed.empty() ? 1 : 2);
  PlannedComment notice;
  if (!whole.empty()) {
    const BatchText text(database, settings, whole);
    const PublicationPlan plan = text.plan();
    notice = {text.markdown(room), plan.comment};
    if (plan.offers_acceptance) {
      notice.text += "\nTo accept this, someone with write permission comments:\n\n" +
                     code_block(fmt::format("/benchgate accept {} REASON", whole.front().head));
    }
    const store::Batch earlier =
        text.has_report() ? store::Batch{} : store::latest_batch(database, job, {.with_report = true});
    if (!earlier.empty())
      notice.text += "\n---\n**Earlier results**\n\n" + BatchText(database, settings, earlier).markdown(room);
  }
  if (!narrowed.empty()) {
    const BatchText text(database, settings, narrowed);
    notice.text += fmt::format("\n---\n**A narrowed run, which does not decide the check:** {}\n\n{}",
                               code_span(narrowing_of(narrowed.front())), text.markdown(room));
    notice.action = std::max(notice.action, text.plan().comment);
  }
  return notice;
}

PlannedComment commit_notice(const store::Database& database, const Settings& settings,
                             const store::Batch& batch) {
  const BatchText text(database, settings, batch);
  return {text.markdown(room_for_reports), text.plan().comment};
}

PlannedComment culprit_notice(const store::Database& database, const Settings& settings,
                              const store::Repository& repository, std::int64_t pull_request) {
  // Each needs room for its table. The API has the rest.
  constexpr std::size_t most_shown = 5;
  constexpr std::size_t room_for_words = 2000;
  const auto regressions =
      store::list_regressions(database, repository.id, {.pull_request = pull_request, .most = most_shown});
  PlannedComment notice{fmt::format("After this was merged, benchgate traced a slowdown on {} to it.\n",
                                    code_span(abbreviate(repository.default_branch, 100)))};
  for (const Regression& regression : regressions) {
    if (regression.state == RegressionState::open) notice.action = PublicationPlan::Comment::post;
    const store::Run run = store::list_runs(database, repository.id, {.id = regression.run}).at(0);
    Report evidence = store::load_report(database, repository.id, run.id)
                          .value_or(Report{.verdict = ReportVerdict::regressed,
                                           .testbed = {run.testbed},
                                           .revision = {{run.commit.previous}, {run.commit.current}}});
    std::vector<Row> rows;
    rows.reserve(regression.rows.size());
    const RowIndex measured(evidence.rows);
    for (const RegressedRow& one : regression.rows)
      rows.push_back(measured.find(one.row) != nullptr ? *measured.find(one.row) : one.row);
    evidence.rows = std::move(rows);
    notice.text +=
        fmt::format("\n---\n**Regression {}:** {}. {}\n\n", regression.id,
                    inert_text(abbreviate(regression_title(regression), 200)),
                    inert_text(regression_outcome(regression))) +
        render_report(evidence, {.format = Format::markdown,
                                 .most_bytes = room_for_reports / regressions.size() - room_for_words,
                                 .page = settings.job_page(repository.name, run.job.value_or(0))});
  }
  return notice;
}

}  // namespace benchgate
