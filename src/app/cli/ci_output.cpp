#include "app/cli/ci_output.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "app/cli/lineage.hpp"
#include "core/system/interrupt.hpp"
#include "core/util/text.hpp"
#include "verdict/judge/merge.hpp"

namespace benchgate::cli {

CiOutput::CiOutput(CLI::App& command) : output_(command, true), place_(command) {
  output_.pause_runner_commands();
  command
      .add_option("--pull-request", pull_request_, "The pull request, where the job's event does not name it")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->type_name("NUMBER");
  command
      .add_option("--accept-label", label_,
                  "The label that accepts a regression; accept-regression by default")
      ->type_name("NAME");
  command.add_flag("--no-comment", no_comment_, "Post no comment");
}

CiEvent CiOutput::event(const std::optional<Git>& git, const Credentials& credentials) const {
  CiEvent event = read_ci_event();
  event.repository = place_.repository_name(git, event.repository);
  if (pull_request_ > 0) choose_pull_request(event, pull_request_);
  ask_forge_about(event, credentials);
  return event;
}

int CiOutput::finish(Report report, std::vector<Report> parts, const std::string& testbed, CiEvent event,
                     const Credentials& credentials) const {
  if (interrupt_signal() != 0) {
    // A cancelled job has often been replaced by a newer one, so it neither comments nor stores.
    output_.print(report);
    publish_report(report, event, credentials, {testbed, label_, false});
    throw Interrupted();
  }
  // Measuring takes minutes, in which a label or a commit may have come.
  const std::string latest_head = ask_forge_about(event, credentials);
  if (event.is_on_default_branch() && can_be_accepted(report) && !label_.empty())
    event.labels = labels_of_merge(report, event, credentials);
  const auto is_accepting = [&](const std::string& label) {
    return lower_case(trim(label)) == lower_case(label_);
  };
  if (!label_.empty() && std::ranges::any_of(event.labels, is_accepting))
    accept_regression(report, "the pull request has the label " + label_);

  const std::string& commit = report.revision.current.commit;
  const bool is_outdated = event.kind == CiEvent::Kind::pull_request && !latest_head.empty() &&
                           !commit.empty() && latest_head != commit;
  const bool is_part = report.shard.count > 1;
  if (is_outdated && !no_comment_ && !is_part)
    warn_in_job(
        fmt::format("no comment was posted, because the pull request is at {}, and this report is of {}",
                    short_commit(latest_head), short_commit(commit)));
  const int code = output_.print(report);
  publish_report(report, event, credentials, {testbed, label_, !no_comment_ && !is_outdated && !is_part});
  if (!place_.is_given() || is_part) return code;
  try {
    store(std::move(parts), event, credentials);
  } catch (const std::runtime_error& error) {
    // A fork's job has no token for it, and an outage is no fault of the change.
    if (!place_.is_server()) throw;
    warn_in_job(fmt::format("the results were not stored: {}", error.what()));
  }
  return code;
}

void CiOutput::store(std::vector<Report> parts, const CiEvent& event, const Credentials& credentials) const {
  // Another branch's results would pass for the default branch's in a shallow clone.
  const bool is_pull_request = event.kind == CiEvent::Kind::pull_request && event.pull_request > 0;
  const bool is_elsewhere = event.system != CiSystem::none && !event.is_on_default_branch();
  if (is_elsewhere && !is_pull_request) return;
  const auto archive = place_.open(event.repository, credentials.server_token);
  for (Report& part : parts) {
    const Revision& current = part.revision.current;
    if (current.commit.empty() || current.modified)
      throw InputError("only a report on a commit, with no local changes, can be stored");
    Recording recording = trace_lineage(surrounding_repository(), current.commit, "").recording;
    recording.on_default_branch = recording.on_default_branch || event.is_on_default_branch();
    recording.pull_request = is_pull_request ? event.pull_request : 0;
    recording.report = std::move(part);
    if (recording.report.testbed.name.empty()) recording.report.testbed.name = default_testbed;
    archive->save(recording);
  }
}

}  // namespace benchgate::cli
