#include "liaison/outbox.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "jobs/job_facts.hpp"
#include "jobs/queue.hpp"
#include "liaison/commands.hpp"
#include "liaison/notices.hpp"
#include "render/render.hpp"
#include "store/runs.hpp"
#include "system/interrupt.hpp"
#include "system/program_main.hpp"
#include "system/terminal.hpp"

namespace benchgate {
namespace {

/// A refusal that looks final may be the forge catching up with itself. Anything else is retried for ever.
constexpr int attempts_at_the_hopeless = 5;

/// The comment goes first, so that a finished check has its explanation, but it may not hold the check up.
constexpr int attempts_before_a_bare_check = 3;

/// What is lost by giving up.
enum class Stake { commit_comment, check, other };

bool is_given_up(const std::exception& error, Stake stake, int attempts) {
  const auto* refusal = dynamic_cast<const ForgeError*>(&error);
  if (refusal == nullptr || !refusal->is_hopeless()) return false;
  // Comments on commits need a permission that is optional, and Gitea has none.
  if (stake == Stake::commit_comment) return true;
  // A check waits out a suspended App or a missing permission, since its pull request needs it to merge.
  if (stake == Stake::check && (refusal->status == 403 || refusal->status == 404)) return false;
  return attempts >= attempts_at_the_hopeless;
}

}  // namespace

Outbox::Outbox(const Settings& settings, GitHub* github)
    : settings_(settings), github_(github), database_(settings.database, store::Database::Open::existing) {}

bool Outbox::run_next() {
  const auto errand = store::next_errand(database_);
  if (!errand) return false;
  try {
    run(*errand);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    if (retry_later(*errand, error)) return true;
  }
  database_.write([&] {
    // One that was dealt with keeps its outcome. Any other would hold up the commands after it.
    if (errand->kind == store::ErrandKind::command)
      store::end_command(database_, errand->repository_id, errand->subject, "It was given up.");
    store::finish_errand(database_, *errand);
  });
  return true;
}

bool Outbox::retry_later(const store::Errand& errand, const std::exception& error) {
  const std::string title = fmt::format("{}: {} {}", errand.repository, name_of(errand.kind), errand.subject);
  const auto* refusal = dynamic_cast<const ForgeError*>(&error);
  if (refusal != nullptr && refusal->retry_after) {
    spdlog::warn("{}: the forge asks for a pause of {}", title, format_duration(*refusal->retry_after));
    store::postpone_all_errands(database_, *refusal->retry_after);
    return true;
  }
  if (refusal != nullptr &&
      is_given_up(error, errand.kind == store::ErrandKind::publish ? Stake::check : Stake::other,
                  errand.attempts)) {
    spdlog::error("{}: given up: {}", title, error.what());
    if (errand.kind == store::ErrandKind::refresh && refusal->status != 403) forget_pull_request(errand);
    return false;
  }
  const Seconds delay = settings_.back_off(errand.attempts);
  spdlog::warn("{}: will try again in {}: {}", title, format_duration(delay), error.what());
  store::postpone_errand(database_, errand, delay);
  return true;
}

void Outbox::forget_pull_request(const store::Errand& errand) {
  auto gone = store::find_pull_request(database_, errand.repository_id, errand.subject).value();
  gone.state = PullRequestState::closed;
  Queue(database_, *settings_.find_repository(errand.repository)).notice(gone, News::fresh);
}

void Outbox::run(const store::Errand& errand) {
  const RepositorySettings* repository = settings_.find_repository(errand.repository);
  if (repository == nullptr) return;
  if (errand.kind == store::ErrandKind::publish) {
    const store::Job first = store::find_job(database_, errand.subject).value();
    return github_ != nullptr ? publish(first, errand.attempts) : print(first);
  }
  if (github_ == nullptr) return;
  Queue queue(database_, *repository);
  if (errand.kind == store::ErrandKind::command)
    return obey_command(database_, *github_, queue, errand.subject);
  queue.notice(github_->pull_request(errand.repository, errand.subject), News::fresh);
}

void Outbox::publish(const store::Job& job, int attempts) {
  // Worked out first, so that a job that ends meanwhile cannot get its check ahead of its comment.
  const std::vector<CommitCheck> checks = checks_for(job);
  try {
    publish_comment(job);
  } catch (const std::runtime_error& error) {
    const Stake stake = job.kind == store::JobKind::commit ? Stake::commit_comment : Stake::other;
    if (!is_given_up(error, stake, attempts)) {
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
  const Notice notice =
      on_commit ? commit_notice(database_, settings_, batch) : pull_request_notice(database_, settings_, job);
  const bool is_first_word_on_commit =
      on_commit && store::jobs_for_head(database_, job.repository_id, job.head).size() == batch.size();
  if (is_first_word_on_commit && !notice.is_worth_a_comment) return;
  const std::string subject = fmt::format("comment on {}#{}", job.repository_id,
                                          on_commit ? job.head : std::to_string(job.pull_request));
  github_->put_comment({job.repository, job.pull_request, job.head}, comment_marker(database_, subject),
                       notice.text, notice.is_worth_a_comment);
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
