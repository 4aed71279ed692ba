#include "reporting/forge/github.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/model/repository_name.hpp"
#include "core/util/text.hpp"
#include "core/util/timestamp.hpp"
#include "reporting/forge/payloads.hpp"

namespace benchgate {
namespace {

constexpr std::size_t longest_description = 140;

struct Spelling {
  const char* status;
  const char* check_status;
  const char* conclusion;
};

/// In the order of CheckState. Statuses have no neutral state, so that is a success with its reason.
constexpr auto spellings = std::to_array<Spelling>({{"success", "completed", "success"},
                                                    {"success", "completed", "neutral"},
                                                    {"error", "completed", "cancelled"},
                                                    {"failure", "completed", "failure"},
                                                    {"pending", "queued", nullptr},
                                                    {"pending", "in_progress", nullptr},
                                                    {"pending", "completed", "action_required"}});

const Spelling& spelling_of(const Check& check) {
  return spellings.at(static_cast<std::size_t>(check.state));
}

/// GitHub refuses a status whose description has a character of four bytes, such as most emoji.
std::string description_of(const Check& check) {
  std::string text = abbreviate(printable(check.title), longest_description);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (static_cast<unsigned char>(text[i]) >= 0xF0) text.replace(i, 4, "\uFFFD");
  }
  return text;
}

OrderedJson check_run_fields(const std::string& key, const Check& check) {
  const Spelling& spelling = spelling_of(check);
  OrderedJson fields{
      {"name", check_name},
      {"external_id", key},
      {"status", spelling.check_status},
      {"output", {{"title", abbreviate(check.title, longest_description)}, {"summary", check.summary}}}};
  if (!check.url.empty()) fields["details_url"] = check.url;
  if (spelling.conclusion != nullptr) fields["conclusion"] = spelling.conclusion;
  if (check.state <= CheckState::failure) {
    fields["actions"] = {
        {{"label", "Re-run"}, {"description", "Measure this commit again"}, {"identifier", rerun_button}}};
  }
  return fields;
}

std::string subject_of(const Json& commit) {
  const std::string message = text_member(member(commit, "commit"), "message");
  return std::string(trim(message.substr(0, message.find('\n'))));
}

std::string comments_path(const CommentThread& thread) {
  return thread.pull_request == 0 ? fmt::format("/commits/{}/comments", thread.commit)
                                  : fmt::format("/issues/{}/comments", thread.pull_request);
}

}  // namespace

bool GitHub::is_own(const Json& comment) {
  const Json& user = member(comment, "user");
  if (member(user, "type") == "Bot") return true;
  const std::string login = connection_.own_login();
  // Gitea has no bots, and a token there may be forbidden to ask whose it is.
  return login.empty() ? !user.contains("type") : member(user, "login") == login;
}

std::vector<Comment> GitHub::find_own(const CommentThread& thread, const std::string& prefix) {
  std::vector<Comment> own;
  connection_.for_each(thread.repository, comments_path(thread) + "?per_page=100", [&](const Json& item) {
    const Comment comment = read_comment(item);
    if (comment.text.starts_with(prefix) && is_own(item)) own.push_back(comment);
  });
  return own;
}

std::vector<std::string> GitHub::own_comments(const CommentThread& thread, const std::string& prefix) {
  std::vector<std::string> texts;
  for (Comment& comment : find_own(thread, prefix)) texts.push_back(std::move(comment.text));
  return texts;
}

std::int64_t GitHub::latest_labelling(const std::string& repository, std::int64_t pull_request,
                                      const std::string& label) {
  const bool is_gitea = connection_.access().is_gitea();
  std::int64_t latest = 0;
  const auto take = [&](const Json& event) {
    const bool adds = is_gitea ? member(event, "type") == "label" && member(event, "body") == "1"
                               : member(event, "event") == "labeled";
    if (adds && lower_case(text_member(member(event, "label"), "name")) == lower_case(label))
      latest = std::max(latest, id_member(event, "id"));
  };
  connection_.for_each(
      repository, fmt::format("/issues/{}/{}", pull_request, is_gitea ? "timeline" : "events?per_page=100"),
      take);
  return latest;
}

void GitHub::put_comment(const CommentThread& thread, const std::string& marker, const std::string& text,
                         bool may_add) {
  const bool on_commit = thread.pull_request == 0;
  const auto path_of = [&](const Comment& comment) {
    return fmt::format("{}/comments/{}", on_commit ? "" : "/issues", comment.id);
  };
  const std::vector<Comment> own = find_own(thread, marker);
  const std::string whole = marker + '\n' + text;
  const std::string body = dump_json({{"body", whole}});
  if (own.empty() && may_add) connection_.request("POST", thread.repository, comments_path(thread), body);
  if (!own.empty() && trim(own.front().text) != trim(whole))
    connection_.request("PATCH", thread.repository, path_of(own.front()), body);
  // A post whose reply was lost may show up only after it has been repeated.
  for (std::size_t i = 1; i < own.size(); ++i)
    connection_.request("DELETE", thread.repository, path_of(own[i]));
}

void GitHub::acknowledge_comment(const std::string& repository, std::int64_t comment) {
  connection_.request("POST", repository, fmt::format("/issues/comments/{}/reactions", comment),
                      dump_json({{"content", "+1"}}));
}

void GitHub::set_status(const std::string& repository, const std::string& commit, const Check& check) {
  OrderedJson fields{
      {"state", spelling_of(check).status}, {"context", check_name}, {"description", description_of(check)}};
  if (!check.url.empty()) fields["target_url"] = check.url;
  connection_.request("POST", repository, "/statuses/" + commit, dump_json(fields));
}

void GitHub::put_check_run(const std::string& repository, const std::string& commit, const std::string& key,
                           const Check& check, bool may_add) {
  const std::string list =
      fmt::format("/commits/{}/check-runs?check_name={}&filter=all&per_page=100", commit, check_name);
  const Json existing = parse_json(connection_.request("GET", repository, list).body);
  OrderedJson fields = check_run_fields(key, check);
  for (const Json& run : member(existing, "check_runs")) {
    if (text_member(run, "external_id") != key) continue;
    connection_.request("PATCH", repository, fmt::format("/check-runs/{}", id_member(run, "id")),
                        dump_json(fields));
    may_add = false;
  }
  fields["head_sha"] = commit;
  if (may_add) connection_.request("POST", repository, "/check-runs", dump_json(fields));
}

PullRequest GitHub::pull_request(const std::string& repository, std::int64_t number) {
  return read_pull_request(
      parse_json(connection_.request("GET", repository, fmt::format("/pulls/{}", number)).body), repository);
}

std::vector<PullRequest> GitHub::open_pull_requests(const std::string& repository) {
  std::vector<PullRequest> found;
  connection_.for_each(repository, "/pulls?state=open&per_page=100", [&](const Json& item) {
    // Gitea lists one whose branch is gone without its commit.
    if (is_commit_id(text_member(member(item, "head"), "sha")))
      found.push_back(read_pull_request(item, repository));
  });
  return found;
}

std::vector<MergedPullRequest> GitHub::merged_pull_requests(const std::string& repository) {
  constexpr std::size_t enough = 300;
  std::vector<MergedPullRequest> found;
  const std::string order = connection_.access().is_gitea() ? "sort=recentupdate&limit=50"
                                                            : "sort=updated&direction=desc&per_page=100";
  const auto take = [&](const Json& item) {
    if (member(item, "merged_at").is_string() && is_commit_id(text_member(member(item, "head"), "sha")))
      found.push_back({read_pull_request(item, repository), text_member(item, "merge_commit_sha")});
  };
  connection_.for_each(repository, "/pulls?state=closed&" + order, take, enough);
  return found;
}

std::vector<std::string> GitHub::commit_subjects(const std::string& repository, std::int64_t pull_request) {
  std::vector<std::string> subjects;
  connection_.for_each(repository, fmt::format("/pulls/{}/commits?per_page=100", pull_request),
                       [&](const Json& item) { subjects.push_back(subject_of(item)); });
  return subjects;
}

std::optional<PullRequest> GitHub::pull_request_merged_by(const std::string& repository,
                                                          const std::string& previous,
                                                          const std::string& current) {
  const std::vector<MergedPullRequest> merged = merged_pull_requests(repository);
  const auto found = std::ranges::find(merged, current, &MergedPullRequest::last_commit);
  if (found == merged.end()) return std::nullopt;
  const Json range = parse_json(
      connection_.request("GET", repository, fmt::format("/compare/{}...{}", previous, current)).body);
  const Json& commits = member(range, "commits");
  // A rebase changes the commits' ids, but not their subjects.
  const std::vector<std::string> subjects = commit_subjects(repository, found->pull_request.number);
  const auto is_its_own = [&](const Json& commit) {
    return text_member(commit, "sha") == current || std::ranges::count(subjects, subject_of(commit)) > 0;
  };
  if (member(range, "total_commits") != commits.size() || !std::ranges::all_of(commits, is_its_own))
    return std::nullopt;
  return found->pull_request;
}

std::int64_t GitHub::repository_id(const std::string& repository) {
  try {
    return id_member(parse_json(connection_.request("GET", repository, "").body), "id");
  } catch (const ForgeError& error) {
    if (!error.is_permanent()) throw;
    return 0;
  }
}

std::optional<Seconds> GitHub::merge_queue_timeout(const std::string& repository, const std::string& branch) {
  if (connection_.access().is_gitea()) return std::nullopt;
  std::optional<Seconds> timeout;
  try {
    connection_.for_each(repository, "/rules/branches/" + escape_for_url(branch), [&](const Json& rule) {
      if (const auto minutes = number_member(member(rule, "parameters"), "check_response_timeout_minutes"))
        timeout = Seconds(60 * *minutes);
    });
  } catch (const ForgeError& error) {
    if (!error.is_permanent()) throw;
  }
  return timeout;
}

std::vector<Comment> GitHub::comments_since(const std::string& repository, std::int64_t time) {
  std::vector<Comment> found;
  connection_.for_each(repository, "/issues/comments?per_page=100&since=" + timestamp(time),
                       [&](const Json& item) { found.push_back(read_comment(item)); });
  return found;
}

std::vector<std::string> GitHub::missing_permissions(const std::string& repository) {
  std::vector<std::string> missing;
  if (!connection_.access().is_app()) {
    const Json facts = parse_json(connection_.request("GET", repository, "").body);
    if (member(member(facts, "permissions"), "push") == false) missing.emplace_back("write access");
    return missing;
  }
  const Json granted = member(connection_.installation(repository), "permissions");
  for (const auto& [name, level] : {std::pair("contents", "read"),
                                    {"issues", "read"},
                                    {"merge_queues", "read"},
                                    {"pull_requests", "write"},
                                    {"checks", "write"}}) {
    if (member(granted, name) != level && member(granted, name) != "write")
      missing.push_back(fmt::format("{} ({})", name, level));
  }
  return missing;
}

bool GitHub::can_write(const std::string& repository, const std::string& login) {
  // This also rules out bots, whose names have brackets.
  if (!is_repository_name("user/" + login)) return false;
  try {
    const HttpReply reply = connection_.request("GET", repository, "/collaborators/" + login + "/permission");
    const std::string permission = text_member(parse_json(reply.body), "permission");
    return permission == "write" || permission == "admin" || permission == "owner";
  } catch (const ForgeError& error) {
    if (error.status != 404) throw;
    return false;
  }
}

}  // namespace benchgate
