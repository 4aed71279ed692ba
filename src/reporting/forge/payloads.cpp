#include "reporting/forge/payloads.hpp"

#include <cstdlib>

#include <nlohmann/json.hpp>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "core/util/timestamp.hpp"

namespace benchgate {
namespace {

std::int64_t number_after(const std::string& text, std::string_view label) {
  const auto at = text.rfind(label);
  return at == std::string::npos ? 0
                                 : std::max(0LL, std::strtoll(text.c_str() + at + label.size(), nullptr, 10));
}

}  // namespace

std::int64_t id_member(const Json& object, const char* key) {
  const Json& value = member(object, key);
  return value.is_number_integer() ? std::max<std::int64_t>(0, value.get<std::int64_t>()) : 0;
}

PullRequest read_pull_request(const Json& object, const std::string& repository) {
  // A fork that has been deleted leaves null here.
  const auto home_of = [&](const char* side) {
    return lower_case(text_member(member(member(object, side), "repo"), "full_name"));
  };
  PullRequest pull_request{
      .number = id_member(object, "number"),
      .head = text_member(member(object, "head"), "sha"),
      .base = text_member(member(object, "base"), "ref"),
      .state = member(object, "state") == "closed" ? PullRequestState::closed
               : member(object, "draft") == true   ? PullRequestState::draft
                                                   : PullRequestState::open,
      // Gitea lets any reader push a pull request's head into the repository itself, outside its branches.
      .from_fork = home_of("head") != (home_of("base").empty() ? lower_case(repository) : home_of("base")) ||
                   text_member(member(object, "head"), "ref").starts_with("refs/pull/"),
      .updated_at = parse_timestamp(text_member(object, "updated_at")).value_or(0)};
  pull_request.source = home_of("head") + ':' + text_member(member(object, "head"), "ref");
  for (const Json& label : member(object, "labels"))
    pull_request.labels.push_back(text_member(label, "name"));
  if (pull_request.number == 0 || !is_commit_id(pull_request.head) || pull_request.base.empty())
    throw InputError("the pull request needs a number, a full head.sha and a base.ref");
  return pull_request;
}

Comment read_comment(const Json& object) {
  const std::string page = text_member(object, "html_url");
  // GitHub's pages are at /pull/12#..., and Gitea's at /pulls/12#...
  const std::string folder = page.substr(0, page.rfind('/'));
  Comment comment{
      .id = id_member(object, "id"),
      .pull_request = folder.ends_with("/pull") || folder.ends_with("/pulls") ? number_after(page, "/") : 0,
      .author = text_member(member(object, "user"), "login"),
      .text = text_member(object, "body"),
      .edited = member(object, "created_at") != member(object, "updated_at"),
      .updated_at = parse_timestamp(text_member(object, "updated_at")).value_or(0)};
  if (comment.id == 0) throw InputError("the comment needs an id");
  return comment;
}

std::optional<QueueBranch> read_queue_branch(const std::string& name) {
  const auto last = name.rfind("/pr-");
  if (!name.starts_with(queue_branch_prefix) || last == std::string::npos ||
      last <= queue_branch_prefix.size())
    return std::nullopt;
  const std::string commit = name.substr(name.rfind('-') + 1);
  return QueueBranch{name.substr(queue_branch_prefix.size(), last - queue_branch_prefix.size()),
                     number_after(name, "/pr-"), is_commit_id(commit) ? commit : ""};
}

}  // namespace benchgate
