#include "forge_sync/outbox.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "core/system/interrupt.hpp"
#include "core/system/program_main.hpp"
#include "core/system/terminal.hpp"
#include "forge_sync/commands.hpp"
#include "forge_sync/culprits.hpp"
#include "forge_sync/notices.hpp"
#include "jobs/job_facts.hpp"
#include "jobs/queue.hpp"
#include "reporting/render/render.hpp"
#include "reporting/store/pull_requests.hpp"
#include "reporting/store/runs.hpp"

namespace benchgate {
namespace {

/// A refusal that looks final may be the forge catching up with itself. Anything else is retried for ever.
constexpr int attempts_after_a_permanent_refusal = 5;

/// The comment goes first, so that a finished check has its explanation, but it may not hold the check up.
constexpr int attempts_before_a_bare_check = 3;

/// What is lost by giving up.
enum class FailureScope { commit_comment, check, other };

bool is_given_up(const std::exception& error, FailureScope scope, int attempts) {
  const auto* refusal = dynamic_cast<const ForgeError*>(&error);
  if (refusal == nullptr || !refusal->is_permanent()) return false;
  // Comments on commits need a permission that is optional, and Gitea has none.
  if (scope == FailureScope::commit_comment) return true;
  // A check waits out a suspended App or a missing permission, since its pull request needs it to merge.
  if (scope == FailureScope::check && (refusal->status == 403 || refusal->status == 404)) return false;
  return attempts >= attempts_after_a_permanent_refusal;
}

}  // namespace

Outbox::Outbox(const Settings& settings, GitHub* github)
    : settings_(settings), github_(github), database_(settings.database, store::Database::Open::existing) {}

bool Outbox::run_next() {
  const auto task =
      store::next_task(database_, github_ == nullptr || github_->connection().has_writes_to_spare());
  if (!task) return false;
  try {
    run(*task);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    if (retry_later(*task, error)) return true;
  }
  database_.write([&] {
    // One that was dealt with keeps its outcome. Any other would hold up the commands after it.
    if (task->kind == store::OutboxTaskKind::command)
      store::end_command(database_, task->repository_id, task->subject, "It was given up.");
    store::finish_task(database_, *task);
  });
  return true;
}

bool Outbox::retry_later(const store::OutboxTask& task, const std::exception& error) {
  const std::string title = fmt::format("{}: {} {}", task.repository, name_of(task.kind), task.subject);
  const auto* refusal = dynamic_cast<const ForgeError*>(&error);
  if (refusal != nullptr && refusal->retry_after) {
    spdlog::warn("{}: the forge asks for a pause of {}", title, format_duration(*refusal->retry_after));
    store::postpone_all_tasks(database_, *refusal->retry_after);
    return true;
  }
  if (refusal != nullptr &&
      is_given_up(error,
                  task.kind == store::OutboxTaskKind::publish ? FailureScope::check : FailureScope::other,
                  task.attempts)) {
    spdlog::error("{}: given up: {}", title, error.what());
    if (task.kind == store::OutboxTaskKind::refresh && refusal->status != 403) forget_pull_request(task);
    return false;
  }
  const Seconds delay = settings_.back_off(task.attempts);
  spdlog::warn("{}: will try again in {}: {}", title, format_duration(delay), error.what());
  store::postpone_task(database_, task, delay);
  return true;
}

void Outbox::forget_pull_request(const store::OutboxTask& task) {
  auto gone = store::find_pull_request(database_, task.repository_id, task.subject);
  if (!gone) return;
  gone->state = PullRequestState::closed;
  Queue(database_, *settings_.find_repository(task.repository)).notice(*gone, Source::fresh);
}

void Outbox::run(const store::OutboxTask& task) {
  const RepositorySettings* repository = settings_.find_repository(task.repository);
  if (repository == nullptr) return;
  if (task.kind == store::OutboxTaskKind::publish) {
    const store::Job first = store::find_job(database_, task.subject).value();
    return github_ != nullptr ? publish(first, task.attempts) : print(first);
  }
  if (github_ == nullptr) return;
  Queue queue(database_, *repository);
  if (task.kind == store::OutboxTaskKind::regression)
    return publish_regression(database_, settings_, *github_, queue.repository(), task.subject);
  if (task.kind == store::OutboxTaskKind::command)
    return obey_command(database_, *github_, queue, task.subject);
  queue.notice(github_->pull_request(task.repository, task.subject), Source::fresh);
}

void Outbox::publish(const store::Job& job, int attempts) {
  // What these find is told through its record.
  if (job.is_background()) return;
  // Worked out first, so that a job that ends meanwhile cannot get its check ahead of its comment.
  const std::vector<CommitCheck> checks = checks_for(job);
  try {
    publish_comment(job);
  } catch (const std::runtime_error& error) {
    const FailureScope scope =
        job.kind == store::JobKind::commit ? FailureScope::commit_comment : FailureScope::other;
    if (!is_given_up(error, scope, attempts)) {
      if (attempts >= attempts_before_a_bare_check) publish_checks(job, checks);
      throw;
    }
    spdlog::warn("job {}: its comment is given up: {}", job.id, error.what());
  }
  publish_checks(job, checks);
}

std::vector<CommitCheck> Outbox::checks_for(const store::Job& job) const {
  if (job.is_narrowed()) return {};
  const CommitCheck newest = check_for_commit(database_, settings_, job.repository_id, job.head);
  if (newest.batch == job.batch || !settings_.forge->access.is_app()) return {newest};
  // An older check run must not be left in progress.
  return {{check_for(database_, settings_, store::find_batch(database_, job.batch)), job.batch}, newest};
}

void Outbox::publish_comment(const store::Job& job) {
  if (job.kind == store::JobKind::merge_group) return;
  const bool on_commit = job.kind == store::JobKind::commit;
  const store::Batch batch = on_commit ? store::find_batch(database_, job.batch) : store::Batch{};
  const PlannedComment notice =
      on_commit ? commit_notice(database_, settings_, batch) : pull_request_notice(database_, settings_, job);
  const bool is_first_word_on_commit =
      on_commit && store::jobs_for_head(database_, job.repository_id, job.head).size() == batch.size();
  const bool may_add = notice.action == PublicationPlan::Comment::post;
  if (notice.action == PublicationPlan::Comment::none || (is_first_word_on_commit && !may_add)) return;
  const std::string subject = fmt::format("comment on {}#{}", job.repository_id,
                                          on_commit ? job.head : std::to_string(job.pull_request));
  github_->put_comment({job.repository, job.pull_request, job.head}, comment_marker(database_, subject),
                       notice.text, may_add);
}

void Outbox::publish_checks(const store::Job& job, const std::vector<CommitCheck>& checks) {
  for (const auto& [check, batch] : checks) {
    if (settings_.forge->access.is_app()) {
      github_->put_check_run(job.repository, job.head, fmt::format("job {}", batch), check,
                             batch == checks.back().batch);
    } else {
      github_->set_status(job.repository, job.head, check);
    }
  }
}

void Outbox::print(const store::Job& job) const {
  const auto report = job.run ? store::load_report(database_, job.repository_id, *job.run) : std::nullopt;
  if (!report) return;
  const TerminalStyle style{wants_colour(STDOUT_FILENO), terminal_width(STDOUT_FILENO)};

  print_result(fmt::format(
      "\n{}\n{}", style.paint(Tone::strong, describe(job)),
      render_report(*report, {.style = style, .suggest_bisect = spans_commits(database_, job, *report)})));
}

}  // namespace benchgate
