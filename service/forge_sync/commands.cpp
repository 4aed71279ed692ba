#include "forge_sync/commands.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "forge_sync/command_text.hpp"
#include "forge_sync/notices.hpp"
#include "jobs/acceptance.hpp"
#include "reporting/render/markdown_text.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/pull_requests.hpp"

namespace benchgate {
namespace {

constexpr const char* not_a_writer = "Only people with write permission can give benchgate commands.";

constexpr const char* cannot_ask =
    "benchgate may not look up who has write permission here, so it obeys no command. On Gitea, its operator "
    "must make the token's user an administrator of this repository.";

constexpr const char* usage =
    "/benchgate run [SHA] [--suite S] [--filter GLOB]\n/benchgate cancel\n/benchgate accept SHA "
    "REASON\n/benchgate help";

/// One command about a pull request's present head. An answer in words is an InputError, thrown before any
/// change.
class CommandHandler {
 public:
  CommandHandler(store::Database& database, Queue& queue, const Comment& comment, std::string head_then)
      : database_(database),
        queue_(queue),
        author_(comment.author),
        head_then_(std::move(head_then)),
        command_(parse_command(comment.text)),
        pull_request_(
            store::find_pull_request(database, queue.repository().id, comment.pull_request).value()),
        job_(queue.job_for(pull_request_)) {}

  void carry_out() {
    if (command_.verb == CommentCommand::Verb::help) {
      throw InputError(
          "run measures the latest commit again, or only the suites and benchmarks that you name. cancel "
          "stops this pull request's jobs. "
          "accept passes the check for what was reported on one commit, there and on later commits.");
    }
    if (pull_request_.state == PullRequestState::closed) throw InputError("This pull request is closed.");
    if (!pull_request_.head.starts_with(command_.commit))
      throw InputError("That is not this pull request's latest commit, which is " + pull_request_.head + '.');
    switch (command_.verb) {
      case CommentCommand::Verb::run:
        return run();
      case CommentCommand::Verb::cancel:
        return cancel();
      default:
        return accept();
    }
  }

 private:
  /// A fork's author could push another commit that starts with the same few digits.
  void require_whole_id() const {
    if (pull_request_.from_fork && command_.commit != pull_request_.head)
      throw InputError("A fork's commit must be named by its full id. The latest is " + pull_request_.head +
                       '.');
  }

  void run() {
    if (!queue_.may_run(pull_request_)) {
      require_whole_id();
      store::add_decision(database_, job_.repository_id, pull_request_,
                          {store::DecisionKind::approval, author_});
      // The check was waiting for nothing else.
      if (!command_.suites.empty() || !command_.filters.empty()) queue_.submit(job_);
    }
    job_.suites = command_.suites;
    job_.filters = command_.filters;
    queue_.submit(job_);
  }

  void cancel() {
    if (!head_then_.empty() && head_then_ != job_.head)
      throw InputError("A commit was pushed at about the same time. To stop its job, say so again.");
    auto jobs = store::active_jobs_like(database_, job_);
    std::erase_if(jobs, [](const store::Job& job) { return job.is_held(); });
    if (jobs.empty()) throw InputError("Nothing is queued or running for this pull request.");
    for (const store::Job& job : jobs)
      store::end_job(database_, job.id, store::JobState::cancelled, "by " + author_);
  }

  void accept() {
    require_whole_id();
    const store::Batch batch = store::latest_batch(database_, job_, {.head = job_.head});
    if (batch.empty()) throw InputError("This commit has no check yet; start one with /benchgate run.");
    for (const store::Job& job : batch) {
      if (const auto report = accepted_report(database_, job);
          report && !report->passed && !can_be_accepted(*report))
        throw InputError(
            "This commit could not be measured, or one of its benchmarks fails. That cannot be accepted.");
    }
    store::add_decision(database_, job_.repository_id, pull_request_,
                        {store::DecisionKind::acceptance, author_, command_.reason});
    store::add_task(database_, job_.repository_id, store::OutboxTaskKind::publish, batch.front().batch);
  }

  store::Database& database_;
  Queue& queue_;
  std::string author_;
  std::string head_then_;
  CommentCommand command_;
  PullRequest pull_request_;
  store::Job job_;
};

/// Empty if they may give commands.
std::string refusal_of(GitHub& github, const std::string& repository, const std::string& author) {
  try {
    return github.can_write(repository, author) ? "" : not_a_writer;
  } catch (const ForgeError& error) {
    if (!error.is_permanent()) throw;
    return cannot_ask;
  }
}

void deal_with(const store::StoredCommand& stored, store::Database& database, GitHub& github, Queue& queue) {
  const Comment& comment = stored.comment;
  const store::Repository& repository = queue.repository();
  std::string refusal = refusal_of(github, repository.name, comment.author);
  const bool is_allowed = refusal.empty();
  if (is_allowed) queue.notice(github.pull_request(repository.name, comment.pull_request), Source::fresh);
  database.write([&] {
    try {
      if (is_allowed) CommandHandler(database, queue, comment, stored.head).carry_out();
    } catch (const InputError& error) {
      refusal = error.what();
    }
    store::end_command(database, repository.id, comment.id, refusal);
  });
  spdlog::info("{}#{}: {} wrote {}: {}", repository.name, comment.pull_request, printable(comment.author),
               abbreviate(comment.text, 200), refusal.empty() ? "done" : refusal);
}

}  // namespace

void obey_command(store::Database& database, GitHub& github, Queue& queue, std::int64_t comment) {
  const store::Repository& repository = queue.repository();
  const auto stored = [&] { return store::find_command(database, repository.id, comment); };
  if (!stored().refusal) deal_with(stored(), database, github, queue);
  const auto [command, head, refusal] = stored();
  if (refusal->empty()) return github.acknowledge_comment(repository.name, comment);
  // Strangers share one answer, so that they cannot make the server flood a pull request.
  const bool is_stranger = *refusal == not_a_writer || *refusal == cannot_ask;
  github.put_comment({repository.name, command.pull_request},
                     comment_marker(database, fmt::format("answer on {}#{} to {}", repository.id,
                                                          command.pull_request, is_stranger ? 0 : comment)),
                     is_stranger ? *refusal + "\n\n" + code_block(usage)
                                 : fmt::format("> {}\n\n{}\n\n{}", code_span(abbreviate(command.text, 200)),
                                               inert_text(*refusal), code_block(usage)));
}

}  // namespace benchgate
