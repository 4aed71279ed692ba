#include "app/cli/announcement.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/ci_job/publisher.hpp"
#include "core/model/action_data.hpp"
#include "core/system/crypto.hpp"
#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "reporting/forge/access.hpp"
#include "reporting/render/markdown_text.hpp"
#include "reporting/render/render.hpp"

namespace benchgate::cli {
namespace {

bool is_mention(const std::string& text) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '/'; };
  return text.size() > 1 && text.size() < 100 && text.starts_with('@') &&
         std::ranges::all_of(text.substr(1), fits);
}

std::string title_of(const Report& report) {
  return action_set_name(report.rows.front().id.suite, report.testbed.name);
}

std::string announced_text(const Report& report, std::size_t most_bytes) {
  const std::string title = fmt::format("**{}**\n\n", inert_text(abbreviate(title_of(report), 200)));
  return title + render_report(report, {.format = Format::markdown,
                                        .most_bytes = most_bytes - title.size(),
                                        .reproducible = false});
}

}  // namespace

Announcement::Announcement(CLI::App& command) {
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
}

void Announcement::check(const std::string& repository) const {
  for (const std::string& mention : mentions_) {
    if (!is_mention(std::string(trim(mention))))
      throw InputError(fmt::format(R"(--mention: "{}" is not a name such as @octocat)", printable(mention)));
  }
  if (comment_.empty()) return;
  if (!access_from_environment()) throw InputError("--comment needs a token in $GITHUB_TOKEN");
  if (repository.starts_with("local/")) throw InputError("--comment needs --repository OWNER/NAME");
}

void Announcement::make(const Report& report, const CommentThread& thread) const {
  if (!summary_file_.empty()) append_job_summary(summary_file_, announced_text(report, largest_summary));
  if (comment_.empty()) return;
  const bool alerts = !report.passed || summarise(report)[Verdict::regressed] > 0;
  const std::string mentions =
      alerts && !mentions_.empty() ? fmt::format("\nCC: {}\n", fmt::join(mentions_, " ")) : "";
  // An alert that no longer holds is still edited, so that it does not mislead.
  put_comment_or_warn(
      *access_from_environment(), thread,
      fmt::format("<!-- benchgate record {} -->", sha256_hex(title_of(report)).substr(0, 16)),
      announced_text(report, largest_comment - std::min(mentions.size(), largest_comment / 2)) + mentions,
      alerts || comment_ == "always");
}

}  // namespace benchgate::cli
