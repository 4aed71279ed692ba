#include "app/ci_job/ci_event.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "core/model/repository_name.hpp"
#include "core/system/files.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "reporting/forge/payloads.hpp"

namespace benchgate {
namespace {

using Kind = CiEvent::Kind;

std::string ci_variable(const char* name) {
  return environment_variable(name).value_or("");
}

/// A new branch has forty zeros before it, and Buildkite may say "HEAD".
std::string commit_or_nothing(const std::string& text) {
  return is_commit_id(text) && text.find_first_not_of('0') != std::string::npos ? text : "";
}

std::int64_t number_in(const std::string& text, const RE2& pattern) {
  std::int64_t number = 0;
  return RE2::FullMatch(text, pattern, &number) ? number : 0;
}

std::int64_t whole_number(const std::string& text) {
  static const RE2 digits(R"((\d{1,9}))");
  return number_in(text, digits);
}

std::string without_heads(const std::string& ref) {
  constexpr std::string_view prefix = "refs/heads/";
  return ref.starts_with(prefix) ? ref.substr(prefix.size()) : ref;
}

std::vector<std::string> label_names(const Json& labels) {
  std::vector<std::string> names;
  for (const Json& label : labels) names.push_back(text_member(label, "name"));
  return names;
}

/// A merge queue's branch, and the one to which a bot copies a pull request, are known by their names.
void read_branch_name(CiEvent& event) {
  static const RE2 copied(R"(pull-request/(\d{1,9}))");
  static const RE2 queued(R"(gh-readonly-queue/(.+)/pr-(\d{1,9})-([0-9a-f]+))");
  std::string before;
  if (event.kind == Kind::pull_request || event.from_fork) return;
  if (const std::int64_t number = number_in(event.branch, copied); number > 0) {
    event.kind = Kind::pull_request;
    event.pull_request = number;
  } else if (RE2::FullMatch(event.branch, queued, &event.target_branch, &event.pull_request, &before)) {
    event.kind = Kind::merge_queue;
    if (event.before.empty()) event.before = commit_or_nothing(before);
  }
}

void read_workflow_run(const Json& run, CiEvent& event) {
  event.follows_workflow = true;
  event.head = commit_or_nothing(text_member(run, "head_sha"));
  event.branch = text_member(run, "head_branch");
  const std::string home = lower_case(text_member(member(run, "head_repository"), "full_name"));
  event.from_fork = home != lower_case(event.repository);
  event.source = home + ':' + event.branch;
  if (text_member(run, "event").starts_with("pull_request")) event.kind = Kind::pull_request;
}

CiEvent actions_event(bool needs_file) {
  const std::string file = ci_variable("GITHUB_EVENT_PATH");
  const Json payload = file.empty() || (!needs_file && !fs::exists(file))
                           ? Json()
                           : parse_json(read_file(file, limits::webhook_body_bytes));
  const std::string ref = ci_variable("GITHUB_REF");
  CiEvent event{.system = CiSystem::actions,
                .repository = ci_variable("GITHUB_REPOSITORY"),
                .head = commit_or_nothing(ci_variable("GITHUB_SHA")),
                .branch = ref.starts_with("refs/heads/") ? without_heads(ref) : "",
                .default_branch = text_member(member(payload, "repository"), "default_branch"),
                .before = commit_or_nothing(text_member(payload, "before"))};
  // Gitea lists the newest first, and says how many it left out.
  if (const Json& commits = member(payload, "commits");
      commits.is_array() && !commits.empty() &&
      number_member(payload, "total_commits").value_or(0) <= double(commits.size()))
    event.first_pushed = commit_or_nothing(text_member(
        text_member(commits.front(), "id") == event.head ? commits.back() : commits.front(), "id"));
  static const RE2 pull_ref(R"(refs/pull/(\d{1,9})/(?:merge|head))");
  if (const Json& pull = member(payload, "pull_request");
      pull.is_object() && member(pull, "head").is_object()) {
    event.kind = Kind::pull_request;
    event.pull_request =
        id_member(pull, "number") > 0 ? id_member(pull, "number") : id_member(payload, "number");
    event.head = commit_or_nothing(text_member(member(pull, "head"), "sha"));
    event.target_branch = text_member(member(pull, "base"), "ref");
    event.labels = label_names(member(pull, "labels"));
  } else if (const Json& issue = member(payload, "issue");
             issue.is_object() && !member(issue, "pull_request").is_object()) {
    event.is_on_issue = true;
  } else if (issue.is_object()) {
    choose_pull_request(event, id_member(issue, "number"));
    event.labels = label_names(member(issue, "labels"));
  } else if (const Json& group = member(payload, "merge_group"); group.is_object()) {
    event.kind = Kind::merge_queue;
    event.branch = without_heads(text_member(group, "head_ref"));
    event.target_branch = without_heads(text_member(group, "base_ref"));
    event.before = commit_or_nothing(text_member(group, "base_sha"));
  } else if (const Json& run = member(payload, "workflow_run"); run.is_object()) {
    read_workflow_run(run, event);
  } else if (const std::int64_t number = number_in(ref, pull_ref); number > 0) {
    choose_pull_request(event, number);
    event.target_branch = ci_variable("GITHUB_BASE_REF");
  }
  return event;
}

CiEvent buildkite_event() {
  CiEvent event{.system = CiSystem::buildkite,
                .repository = repository_name_in(ci_variable("BUILDKITE_REPO")).value_or(""),
                .pull_request = whole_number(ci_variable("BUILDKITE_PULL_REQUEST")),
                .head = commit_or_nothing(ci_variable("BUILDKITE_COMMIT")),
                .branch = ci_variable("BUILDKITE_BRANCH"),
                .default_branch = ci_variable("BUILDKITE_PIPELINE_DEFAULT_BRANCH"),
                .target_branch = ci_variable("BUILDKITE_PULL_REQUEST_BASE_BRANCH"),
                .before = commit_or_nothing(ci_variable("BUILDKITE_MERGE_QUEUE_BASE_COMMIT")),
                .labels = split(ci_variable("BUILDKITE_PULL_REQUEST_LABELS"), ',')};
  if (event.pull_request > 0) event.kind = Kind::pull_request;
  if (!event.before.empty()) {
    event.kind = Kind::merge_queue;
    event.target_branch = ci_variable("BUILDKITE_MERGE_QUEUE_BASE_BRANCH");
  }
  return event;
}

/// A repository's name has one slash, so "red/gpu/kernels" becomes "red.gpu/kernels".
std::string without_subgroups(const std::string& path) {
  const std::size_t last = std::min(path.rfind('/'), path.size());
  return replace_all(path.substr(0, last), "/", ".") + path.substr(last);
}

CiEvent gitlab_event() {
  CiEvent event{.system = CiSystem::gitlab,
                .repository = without_subgroups(ci_variable("CI_PROJECT_PATH")),
                .pull_request = whole_number(ci_variable("CI_MERGE_REQUEST_IID")),
                .head = commit_or_nothing(ci_variable("CI_COMMIT_SHA")),
                .branch = ci_variable("CI_COMMIT_BRANCH"),
                .default_branch = ci_variable("CI_DEFAULT_BRANCH"),
                .target_branch = ci_variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
                .labels = split(ci_variable("CI_MERGE_REQUEST_LABELS"), ',')};
  if (event.pull_request == 0) {
    event.before = commit_or_nothing(ci_variable("CI_COMMIT_BEFORE_SHA"));
    return event;
  }
  event.kind =
      ci_variable("CI_MERGE_REQUEST_EVENT_TYPE") == "merge_train" ? Kind::merge_queue : Kind::pull_request;
  // A train that fast-forwards has no merge commit, whose first parent would be the commit ahead.
  if (event.kind == Kind::merge_queue)
    event.before = commit_or_nothing(ci_variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"));
  // A merged results pipeline has checked out a test merge.
  const std::string source = commit_or_nothing(ci_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"));
  if (event.kind == Kind::pull_request && !source.empty()) event.head = source;
  const std::string target = ci_variable("CI_MERGE_REQUEST_PROJECT_PATH");
  if (!target.empty() && target != ci_variable("CI_PROJECT_PATH"))
    event.target_url = ci_variable("CI_MERGE_REQUEST_PROJECT_URL") + ".git";
  return event;
}

}  // namespace

CiEvent read_ci_event(bool needs_file) {
  const auto is_on = [](const char* name) { return ci_variable(name) == "true"; };
  CiEvent event = is_on("GITHUB_ACTIONS") || is_on("GITEA_ACTIONS") ? actions_event(needs_file)
                  : is_on("BUILDKITE")                              ? buildkite_event()
                  : is_on("GITLAB_CI")                              ? gitlab_event()
                                                                    : CiEvent{};
  read_branch_name(event);
  // A job that is run again gets the labels of its first run, which may have been taken off since.
  if (whole_number(ci_variable("GITHUB_RUN_ATTEMPT")) > 1 ||
      whole_number(ci_variable("BUILDKITE_RETRY_COUNT")) > 0 ||
      !ci_variable("BUILDKITE_REBUILT_FROM_BUILD_ID").empty())
    event.labels.clear();
  return event;
}

void choose_pull_request(CiEvent& event, std::int64_t number) {
  if (event.kind == Kind::pull_request && event.pull_request == number) return;
  event.kind = Kind::pull_request;
  event.pull_request = number;
  if (!event.follows_workflow) event.head.clear();
  event.target_branch.clear();
  event.labels.clear();
}

std::string pull_request_ref(const CiEvent& event, const std::string& which) {
  return fmt::format("refs/{}/{}/{}", event.system == CiSystem::gitlab ? "merge-requests" : "pull",
                     event.pull_request, which);
}

}  // namespace benchgate
