#include "app/cli/ci_output.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "app/ci_job/forge_queries.hpp"
#include "app/cli/comment_options.hpp"
#include "app/cli/lineage.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/job_log.hpp"
#include "core/util/text.hpp"
#include "measure/plan/plan.hpp"

namespace benchgate::cli {

namespace {

/// Jobs that measure different things each have a comment of their own.
std::string subject_of(const Report& report, const std::string& testbed) {
  std::set<std::string> choices;
  for (const RunArguments& arguments : report.arguments) {
    for (const std::string& suite : arguments.suites) choices.insert("\nsuite " + suite);
    for (const std::string& filter : arguments.filters) choices.insert("\nfilter " + filter);
    if (!arguments.folder.empty()) choices.insert("\nfolder " + arguments.folder);
    // A runner's own file may be in another folder in each job.
    const fs::path config = arguments.config;
    if (!config.empty())
      choices.insert("\nconfig " + (config.is_absolute() ? config.filename() : config).string());
  }
  return fmt::format("{}{}", testbed, fmt::join(choices, ""));
}

}  // namespace

CiOutput::CiOutput(CLI::App& command) : output_(command, true), place_(command) {
  command
      .add_option("--pull-request", pull_request_, "The pull request, where the job's event does not name it")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->type_name("NUMBER");
  add_label_option(command, label_);
  command.add_flag("--no-comment", no_comment_, "Post no comment");
}

CiEvent CiOutput::event(const std::optional<Git>& git, const Credentials& credentials) const {
  CiEvent event = read_ci_event();
  if (event.is_on_issue)
    throw InputError("this comment is on an issue, so there is no pull request to measure");
  event.repository = place_.repository_name(git, event.repository);
  if (pull_request_ > 0) choose_pull_request(event, pull_request_);
  ask_forge_about(event, credentials.forge);
  return event;
}

void CiOutput::add_histories(JobSpec& job, const CiEvent& event, const Credentials& credentials) const {
  const std::string& previous = job.revision.previous.commit;
  if (!place_.is_given() || previous.empty()) return;
  std::vector<Suite> suites;
  try {
    suites = plan_job(job).suites;
  } catch (const InputError&) {
    // The job meets the same error, and reports it.
    return;
  }
  std::erase_if(suites, [](const Suite& suite) { return suite.mode != Mode::single; });
  if (suites.empty()) return;
  const Lineage lineage = trace_lineage(Git(job.repository), job.revision.current.commit, previous);
  try {
    const auto archive = place_.open(event.repository, credentials.server_token);
    for (const Suite& suite : suites) {
      job.histories[suite.name] = archive->baseline({suite.name, job.testbed, job.revision.current.commit,
                                                     lineage.candidates, lineage.recording.knows_ancestry});
    }
  } catch (const std::runtime_error& error) {
    if (!place_.is_server()) throw;
    print_warning(fmt::format("the history could not be read: {}", error.what()));
  }
}

int CiOutput::finish(Report report, std::vector<Report> parts, const std::string& testbed,
                     const CiEvent& event, const Credentials& credentials) const {
  Publisher publisher(
      event, credentials.forge,
      {.options = {no_comment_ ? PublishOptions::Comment::never : PublishOptions::Comment::usual},
       .command = "ci",
       .subject = subject_of(report, testbed),
       .accepting_label = label_,
       .summary_file = environment_variable("GITHUB_STEP_SUMMARY").value_or(""),
       .annotates_build = event.system == CiSystem::buildkite});
  publisher.apply_label(report);
  const int code = output_.print(report);
  publisher.publish(report);
  throw_if_interrupted();
  if (!place_.is_given() || report.shard.count > 1) return code;
  for (Report& part : parts) {
    // Whoever publishes a report decides that, and not its file.
    const bool fails = !part.passed || part.acceptance;
    part.acceptance = fails ? report.acceptance : std::nullopt;
    part.passed = !fails || report.acceptance;
  }
  try {
    store(std::move(parts), event, credentials);
  } catch (const std::runtime_error& error) {
    // A fork's job has no token for it, and an outage is no fault of the change.
    if (!place_.is_server()) throw;
    print_warning(fmt::format("the results were not stored: {}", error.what()));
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
