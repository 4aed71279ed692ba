#include "webhook/events.hpp"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "forge_sync/command_text.hpp"
#include "reporting/forge/check.hpp"
#include "reporting/forge/payloads.hpp"
#include "reporting/store/pull_requests.hpp"

namespace benchgate {
namespace {

std::string commit_member(const Json& object, const char* key) {
  std::string commit = text_member(object, key);
  return is_commit_id(commit) ? commit : "";
}

Outcome queued_or(std::optional<store::Id> batch, const store::Database& database, const char* otherwise) {
  if (!batch) return {otherwise};
  const store::Job job = store::find_job(database, *batch).value();
  return {job.is_held() ? "held: " + std::string(name_of(job.state)) : "queued", batch};
}

Outcome on_pull_request(const Json& payload, store::Database& database, Queue& queue) {
  // Gitea says "synchronized". An edit may be a new target, or on Gitea the end of a draft.
  constexpr auto actions =
      std::to_array<std::string_view>({"opened", "reopened", "synchronize", "synchronized", "edited",
                                       "ready_for_review", "converted_to_draft", "closed"});
  const std::string action = text_member(payload, "action");
  if (std::ranges::count(actions, action) == 0) return {"ignored: this action changes no code"};
  const PullRequest pull_request =
      read_pull_request(member(payload, "pull_request"), queue.repository().name);
  return queued_or(queue.notice(pull_request, Source::event), database,
                   "noted: there is nothing new to measure");
}

Outcome on_push(const Json& payload, store::Database& /*database*/, Queue& queue) {
  const std::string branch = text_member(member(payload, "repository"), "default_branch");
  if (branch.empty() || text_member(payload, "ref") != "refs/heads/" + branch ||
      member(payload, "deleted") == true)
    return {"ignored: not a push to the default branch"};
  return {"queued",
          queue.submit_scan(branch, commit_member(payload, "after"), commit_member(payload, "before"))};
}

Outcome on_comment(const Json& payload, store::Database& database, Queue& queue) {
  const Json& issue = member(payload, "issue");
  Comment comment = read_comment(member(payload, "comment"));
  comment.pull_request = member(issue, "pull_request").is_object() ? id_member(issue, "number") : 0;
  comment.edited = text_member(payload, "action") != "created";
  const auto command = command_in(comment);
  if (!command) return {"ignored: not a new command on a pull request"};
  store::add_command(database, queue.repository().id, *command);
  return {"noted: the command will be checked and answered"};
}

Outcome on_merge_group(const Json& payload, store::Database& database, Queue& queue) {
  const Json& group = member(payload, "merge_group");
  const std::string reference = text_member(group, "head_ref");
  const std::string branch = reference.substr(reference.starts_with("refs/heads/") ? 11 : 0);
  const std::string head = commit_member(group, "head_sha");
  if (head.empty() || !read_queue_branch(branch))
    throw InputError("the merge group needs a full head_sha, and a queue's head_ref");
  if (text_member(payload, "action") == "checks_requested")
    return queued_or(queue.notice_merge_group(branch, head, commit_member(group, "base_sha")), database,
                     "noted: it has its job");
  queue.withdraw_merge_group(branch);
  return {"noted: it left the merge queue"};
}

/// GitHub offers these buttons only to people who can write, and tells only the App that owns the check.
Outcome on_check(const Json& payload, store::Database& database, Queue& queue) {
  const std::string action = text_member(payload, "action");
  const bool is_button = action == "requested_action" &&
                         text_member(member(payload, "requested_action"), "identifier") == rerun_button;
  if (action != "rerequested" && !is_button) return {"ignored: not a request to run again"};
  const Json& check = member(payload, payload.contains("check_run") ? "check_run" : "check_suite");
  for (const store::Job& job :
       store::jobs_for_head(database, queue.repository().id, commit_member(check, "head_sha"))) {
    if (const auto batch = job.is_narrowed() ? std::nullopt : queue.repeat(job)) return {"queued", batch};
  }
  return {"ignored: this commit has no job that can be repeated"};
}

}  // namespace

EventHandler handler_for(const std::string& event) {
  static const std::map<std::string, EventHandler> handlers{
      {"pull_request", on_pull_request}, {"push", on_push},       {"issue_comment", on_comment},
      {"merge_group", on_merge_group},   {"check_run", on_check}, {"check_suite", on_check}};
  return handlers.contains(event) ? handlers.at(event) : nullptr;
}

}  // namespace benchgate
