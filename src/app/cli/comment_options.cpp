#include "app/cli/comment_options.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "core/model/action_data.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "reporting/render/markdown_text.hpp"

namespace benchgate::cli {
namespace {

bool is_mention(const std::string& text) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '/'; };
  return text.size() > 1 && text.size() < 100 && text.starts_with('@') &&
         std::ranges::all_of(text.substr(1), fits);
}

}  // namespace

void add_label_option(CLI::App& command, std::string& label) {
  label = default_accepting_label;
  command
      .add_option("--accept-label", label,
                  "The label that accepts a regression; accept-regression by default")
      ->type_name("NAME");
}

CommentOptions::CommentOptions(CLI::App& command) {
  command
      .add_option("--comment", comment_,
                  "always or alert: when to comment on the pull request or commit; needs $GITHUB_TOKEN")
      ->check(CLI::IsMember({"always", "alert"}).description(""))
      ->type_name("WHEN");
  command.add_option("--mention", mentions_, "Whom a comment with an alert notifies")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("@USER");
  command
      .add_option("--summary", summary_file_,
                  "Add the Markdown report to this file, such as $GITHUB_STEP_SUMMARY")
      ->type_name("FILE");
  add_label_option(command, label_);
}

void CommentOptions::check(const std::string& repository, const Credentials& credentials) const {
  for (const std::string& mention : mentions_) {
    if (!is_mention(std::string(trim(mention))))
      throw InputError(fmt::format(R"(--mention: "{}" is not a name such as @octocat)", printable(mention)));
  }
  if (comment_.empty()) return;
  if (!environment_variable("GITHUB_TOKEN")) throw InputError("--comment needs a token in $GITHUB_TOKEN");
  if (!credentials.forge)
    throw InputError("--comment needs the forge's address in $GITHUB_API_URL, since no origin tells it");
  if (repository.starts_with("local/")) throw InputError("--comment needs --repository OWNER/NAME");
}

PublisherSettings CommentOptions::settings_for(const Report& report) const {
  using Comment = PublishOptions::Comment;
  const std::string title = action_set_name(report.rows.front().id.suite, report.testbed.name);
  return {.options = {comment_.empty()       ? Comment::never
                      : comment_ == "always" ? Comment::always
                                             : Comment::alert},
          .command = "record",
          .subject = title,
          .title = fmt::format("**{}**\n\n", inert_text(abbreviate(title, 200))),
          .accepting_label = label_,
          .mentions = mentions_,
          .summary_file = summary_file_,
          .reproducible = false};
}

}  // namespace benchgate::cli
