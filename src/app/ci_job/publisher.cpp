#include "app/ci_job/publisher.hpp"

#include <algorithm>
#include <fstream>
#include <functional>

#include <fmt/core.h>

#include "core/model/repository_name.hpp"
#include "core/system/crypto.hpp"
#include "core/system/process.hpp"
#include "core/util/text.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {
namespace {

void attempt_or_warn(const std::string& what, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    warn_in_job(fmt::format("could not {}: {}", what, error.what()));
  }
}

bool has_forge_api(const CiEvent& event) {
  return event.system != CiSystem::gitlab && is_repository_name(event.repository) &&
         !event.repository.starts_with("local/");
}

void annotate_build(const Report& report, const std::string& markdown, const std::string& key,
                    const Credentials& credentials) {
  const TemporaryFolder scratch;
  write_file_atomically(scratch.path() / "body", markdown);
  const CheckState state = check_state_of(report);
  Command command =
      shell_command(fmt::format("buildkite-agent annotate --context benchgate-{} --style {} < {}", key,
                                state == CheckState::failure   ? "error"
                                : state == CheckState::neutral ? "warning"
                                                               : "success",
                                shell_quote((scratch.path() / "body").string())));
  command.environment = credentials.variables;
  command.timeout = std::chrono::minutes(2);
  const Completion agent = run_process(command);
  if (!agent.succeeded())
    throw std::runtime_error("buildkite-agent " + agent.describe() + ": " +
                             std::string(trim(log_tail(agent.log))));
}

}  // namespace

void warn_in_job(const std::string& text) {
  if (environment_variable("GITHUB_ACTIONS") == "true") {
    fmt::print(stderr, "::warning::benchgate: {}\n", replace_all(printable(text), "%", "%25"));
  } else {
    fmt::print(stderr, "benchgate: warning: {}\n", printable(text));
  }
}

void append_job_summary(const std::string& file, const std::string& markdown) {
  if (!(std::ofstream(file, std::ios::app) << markdown << std::flush))
    throw std::runtime_error("cannot write to " + printable(file));
}

void put_comment_or_warn(const ForgeAccess& access, const CommentThread& thread, const std::string& marker,
                         const std::string& text, bool may_add) {
  try {
    GitHub(access).put_comment(thread, marker, text, may_add);
  } catch (const ForgeError& error) {
    if (!error.is_permanent() && error.status != 401) throw;
    const bool has_no_such_comments = error.status == 404 && thread.pull_request == 0;
    if (has_no_such_comments && !may_add) return;
    warn_in_job(fmt::format("no comment was posted, because {}: {}",
                            has_no_such_comments
                                ? "this forge may have no comments on commits"
                                : "the token may not write, as for a fork's or Dependabot's pull request",
                            error.what()));
  }
}

std::string ask_forge_about(CiEvent& event, const Credentials& credentials) {
  const bool is_sought = event.kind == CiEvent::Kind::pull_request && event.pull_request == 0;
  if (!credentials.forge || !has_forge_api(event) || (event.pull_request == 0 && !is_sought)) return {};
  std::string head;
  attempt_or_warn("ask the forge about the pull request", [&] {
    GitHub forge(*credentials.forge);
    std::vector<PullRequest> found =
        is_sought ? forge.open_pull_requests(event.repository)
                  : std::vector{forge.pull_request(event.repository, event.pull_request)};
    // Anybody can open a pull request with another's commit, so the branch must agree too.
    if (is_sought)
      std::erase_if(found, [&](const PullRequest& one) {
        return one.head != event.head || one.source != event.source;
      });
    if (found.size() != 1) return;
    event.pull_request = found.front().number;
    event.labels = found.front().labels;
    if (event.target_branch.empty()) event.target_branch = found.front().base;
    head = found.front().head;
  });
  return head;
}

std::vector<std::string> labels_of_merge(const Report& report, const CiEvent& event,
                                         const Credentials& credentials) {
  const std::string& previous = report.revision.previous.commit;
  const std::string& current = report.revision.current.commit;
  if (!credentials.forge || !has_forge_api(event) || previous.empty()) return {};
  std::vector<std::string> labels;
  attempt_or_warn("ask the forge which pull request was merged", [&] {
    if (const auto merged =
            GitHub(*credentials.forge).pull_request_merged_by(event.repository, previous, current))
      labels = merged->labels;
  });
  return labels;
}

void publish_report(const Report& report, const CiEvent& event, const Credentials& credentials,
                    const Publication& publication) {
  const bool is_pull_request = event.kind == CiEvent::Kind::pull_request;
  const std::string key = sha256_hex(publication.testbed).substr(0, 16);
  const auto markdown = [&](std::size_t most_bytes) {
    return render_report(report,
                         {.format = Format::markdown,
                          .most_bytes = most_bytes,
                          .suggest_bisect = event.is_on_default_branch() && !event.before.empty(),
                          .accepting_label = event.pull_request > 0 ? publication.accepting_label : ""});
  };
  if (const auto file = environment_variable("GITHUB_STEP_SUMMARY"))
    attempt_or_warn("write the job summary", [&] { append_job_summary(*file, markdown(largest_summary)); });
  if (event.system == CiSystem::buildkite)
    attempt_or_warn("annotate the build", [&] {
      annotate_build(report, markdown(largest_summary), fmt::format("{}-{}", key, report.shard.index),
                     credentials);
    });

  if (!publication.comments || !has_forge_api(event) || !(is_pull_request || event.is_on_default_branch()))
    return;
  if (!credentials.forge) {
    if (is_pull_request) warn_in_job("no comment was posted, because there is no token in $GITHUB_TOKEN");
    return;
  }
  if (is_pull_request && event.pull_request == 0)
    return warn_in_job(fmt::format("no comment was posted, because no open pull request ends in {}",
                                   short_commit(event.head)));
  // On the default branch, only a failure is worth a comment.
  attempt_or_warn("comment", [&] {
    put_comment_or_warn(*credentials.forge,
                        {event.repository, event.pull_request, report.revision.current.commit},
                        fmt::format("<!-- benchgate ci {} -->", key), markdown(largest_comment),
                        is_pull_request || !report.passed);
  });
}

}  // namespace benchgate
