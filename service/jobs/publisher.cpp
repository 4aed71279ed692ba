#include "jobs/publisher.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "forge/report_status.hpp"
#include "jobs/worker.hpp"
#include "model/text.hpp"
#include "render/render.hpp"
#include "store/runs.hpp"
#include "system/crypto.hpp"
#include "system/interrupt.hpp"
#include "system/program_main.hpp"
#include "system/terminal.hpp"

namespace benchgate {
namespace {

/// About two days, at the longest delay.
constexpr int most_attempts = 300;

std::chrono::seconds retry_delay(int attempts) {
  return std::chrono::seconds(std::min(1 << std::min(attempts, 10), 600));
}

/// The request itself is at fault, as for a pull request that is locked or gone.
bool is_hopeless(const ForgeError& error) {
  return !error.retry_after &&
         (error.status == 403 || error.status == 404 || error.status == 410 || error.status == 422);
}

}  // namespace

Publisher::Publisher(const Settings& settings)
    : settings_(settings), database_(settings.database, store::Database::Open::existing) {}

bool Publisher::publish() {
  const auto job = std::chrono::steady_clock::now() < silent_until_ ? std::nullopt
                                                                    : store::next_unpublished_job(database_);
  if (!job) return false;
  try {
    settings_.forge ? tell_forge(*job) : print(*job);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    const auto* refusal = dynamic_cast<const ForgeError*>(&error);
    if (refusal != nullptr && refusal->retry_after)
      silent_until_ = std::chrono::steady_clock::now() + *refusal->retry_after;
    if (job->publish_attempts < most_attempts) {
      const auto delay = retry_delay(job->publish_attempts);
      spdlog::warn("job {}: will publish again in {} s: {}", job->id, delay.count(), error.what());
      store::postpone_publishing(database_, *job, delay);
      return true;
    }
    spdlog::error("job {}: gave up publishing: {}", job->id, error.what());
  }
  store::mark_published(database_, *job);
  return true;
}

void Publisher::tell_forge(const store::Job& job) const {
  const bool is_pull_request = job.kind == store::JobKind::pull_request;
  // A long backlog would spend the rate limit on saying "queued".
  if ((!is_pull_request && !job.run) || settings_.find_repository(job.repository) == nullptr) return;
  if (store::has_newer_job_for_head(database_, job)) return;

  const GitHub github(settings_.forge->api_url, settings_.forge->token);
  const auto set_status = [&](const CommitStatus& status) {
    github.set_status(job.repository, job.head, status);
  };
  if (job.is_active())
    return set_status({StatusState::pending, job.state == store::JobState::queued ? "queued" : "measuring"});
  if (!job.run) return set_status({StatusState::error, "cancelled: " + job.detail});

  const Report report = store::load_report(database_, job.repository_id, *job.run).value();
  try {
    if (is_pull_request && store::latest_job_like(database_, job)->id == job.id) post_comment(job, report);
  } catch (const ForgeError& error) {
    // The comment goes first, so that a finished check has its explanation, but it may not hold the check up.
    if (!is_hopeless(error) && job.publish_attempts == 3) set_status(status_for(report));
    if (!is_hopeless(error) || job.publish_attempts < 2) throw;
    spdlog::error("job {}: cannot comment, so only the status is set: {}", job.id, error.what());
  }
  set_status(status_for(report));
}

void Publisher::post_comment(const store::Job& job, const Report& report) const {
  // Nobody else can work out the marker in advance, so a comment that has it is the server's own.
  const std::string subject = fmt::format("comment on {}#{}", lower_case(job.repository), job.pull_request);
  const std::string marker = fmt::format(
      "<!-- benchgate {} -->", hmac_sha256_hex(settings_.forge->webhook_secret, subject).substr(0, 16));
  const std::string text = render_report(
      report, {.format = Format::markdown,
               .most_bytes = largest_comment,
               .stored_at = fmt::format("/api/v1/repositories/{}/runs/{}/report", job.repository, *job.run)});
  GitHub(settings_.forge->api_url, settings_.forge->token)
      .put_comment({job.repository, job.pull_request}, marker, text);
}

void Publisher::print(const store::Job& job) const {
  if (!job.run) return;
  const TerminalStyle style{wants_colour(STDOUT_FILENO), terminal_width(STDOUT_FILENO)};
  const Report report = store::load_report(database_, job.repository_id, *job.run).value();
  print_result(fmt::format("\n{}\n{}", style.paint(Tone::strong, describe(job)),
                           render_report(report, {.style = style})));
}

}  // namespace benchgate
