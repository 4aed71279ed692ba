#include "app/ci_job/publisher.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/ci_job/forge_queries.hpp"
#include "core/system/crypto.hpp"
#include "core/system/job_log.hpp"
#include "core/system/process.hpp"
#include "core/system/secrets.hpp"
#include "core/util/text.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {
namespace {

/// A step's summary, and a Buildkite annotation, may have 1 MiB.
constexpr std::size_t largest_summary = 1'000'000;

void annotate_build(CheckState state, const std::string& markdown, const std::string& key) {
  const TemporaryFolder scratch;
  write_file_atomically(scratch.path() / "body", markdown);
  Command command =
      shell_command(fmt::format("buildkite-agent annotate --context benchgate-{} --style {} < {}", key,
                                state == CheckState::failure   ? "error"
                                : state == CheckState::neutral ? "warning"
                                                               : "success",
                                shell_quote((scratch.path() / "body").string())));
  command.environment = withheld_variables();
  command.timeout = std::chrono::minutes(2);
  if (const Completion agent = run_process(command); !agent.succeeded())
    print_warning(fmt::format("could not annotate the build: buildkite-agent {}: {}", agent.describe(),
                              trim(log_tail(agent.log))));
}

std::string key_of(const std::string& subject) {
  return sha256_hex(subject).substr(0, 16);
}

}  // namespace

bool Publisher::can_ask() const {
  return access_ && has_forge_api(event_);
}

std::string Publisher::marker() const {
  return fmt::format("<!-- benchgate {} {} -->", settings_.command, key_of(settings_.subject));
}

void Publisher::find_merged_pull_request(const Report& report) {
  const auto& [previous, current] = report.revision;
  if (!can_ask() || previous.commit.empty()) return;
  call_forge("ask the forge which pull request was merged", [&] {
    if (const auto merged =
            GitHub(*access_).pull_request_merged_by(event_.repository, previous.commit, current.commit)) {
      merged_ = merged->number;
      event_.labels = merged->labels;
    }
  });
}

bool Publisher::recall_comment(std::int64_t pull_request) {
  if (!can_ask() || pull_request == 0) return true;
  std::vector<std::string> comments;
  std::int64_t labelling = 0;
  const ForgeReply reply = call_forge("find out what the label covers", [&] {
    GitHub forge(*access_);
    comments = forge.own_comments({event_.repository, pull_request},
                                  fmt::format("<!-- benchgate {} ", settings_.command));
    labelling = forge.latest_labelling(event_.repository, pull_request, settings_.accepting_label);
  });
  // The job for a merge may have other options than the pull request's jobs had.
  const auto is_others = [&](const std::string& text) { return !text.starts_with(marker()); };
  if (event_.kind == CiEvent::Kind::pull_request || !std::ranges::all_of(comments, is_others))
    std::erase_if(comments, is_others);
  for (const std::string& text : comments) {
    auto memory = LabelMemory::from_comment(text);
    if (!memory) continue;
    memory->notice_label(labelling);
    if (memory_) memory->accepted->sizes.merge(memory_->accepted->sizes);
    memory_ = std::move(memory);
  }
  if (!memory_) memory_ = {.labelling = labelling};
  return reply != ForgeReply::missing;
}

void Publisher::apply_label(Report& report) {
  const bool may_comment = settings_.options.comment != PublishOptions::Comment::never;
  if (report.interrupted || (!may_comment && !can_be_accepted(report))) return;
  // Measuring takes minutes, in which a label or a commit may have come.
  const LatestHead latest = ask_forge_about(event_, access_);
  const std::string& commit = report.revision.current.commit;
  if (event_.kind == CiEvent::Kind::pull_request && latest.reply == ForgeReply::missing)
    head_ = ChangeEvent::Head::unknown;
  if (event_.kind == CiEvent::Kind::pull_request && !latest.commit.empty() && !commit.empty() &&
      latest.commit != commit && std::ranges::count(settings_.other_heads, latest.commit) == 0) {
    head_ = ChangeEvent::Head::outdated;
    if (may_comment && report.shard.count == 1)
      print_warning(
          fmt::format("no comment was posted, because the pull request is at {}, and this report is of {}",
                      short_commit(latest.commit), short_commit(commit)));
  }
  const std::string& label = settings_.accepting_label;
  if (label.empty()) return;
  if (event_.is_on_default_branch() && can_be_accepted(report)) find_merged_pull_request(report);
  if (std::ranges::none_of(
          event_.labels, [&](const std::string& one) { return lower_case(trim(one)) == lower_case(label); }))
    return;
  if (!recall_comment(merged_ > 0 ? merged_ : event_.pull_request)) {
    // A new comment would lose what the old one remembers.
    head_ = ChangeEvent::Head::unknown;
    return;
  }
  if (!apply_grant(report, {"", label, memory_ ? memory_->accepted : std::nullopt}) &&
      can_be_accepted(report)) {
    report.notes.insert(report.notes.begin(),
                        fmt::format("The label {} covers only what had been reported when it was added. To "
                                    "accept this too, remove the label and add it again.",
                                    label));
  }
  if (memory_ && !memory_->accepted) memory_->accepted.emplace().add(report);
}

ChangeEvent Publisher::change() const {
  using Kind = ChangeEvent::Kind;
  return {event_.kind == CiEvent::Kind::pull_request  ? Kind::pull_request
          : event_.kind == CiEvent::Kind::merge_queue ? Kind::merge_queue
          : event_.is_on_default_branch()             ? Kind::default_branch
                                                      : Kind::other_branch,
          head_, memory_.has_value()};
}

std::string Publisher::markdown(const Report& report, const PublicationPlan& plan,
                                std::size_t most_bytes) const {
  return settings_.title +
         render_report(report, {.format = Format::markdown,
                                .most_bytes = most_bytes - settings_.title.size(),
                                .reproducible = settings_.reproducible,
                                .suggest_bisect = settings_.reproducible && event_.is_on_default_branch() &&
                                                  !event_.before.empty(),
                                .accepting_label = plan.offers_acceptance && event_.pull_request > 0
                                                       ? settings_.accepting_label
                                                       : ""});
}

void Publisher::publish(const Report& report) const {
  const std::array outcomes{TestbedOutcome{report.testbed.name, &report}};
  const PublicationPlan plan = plan_publication(change(), outcomes, settings_.options);
  if (const std::string& file = settings_.summary_file;
      !file.empty() &&
      !(std::ofstream(file, std::ios::app) << markdown(report, plan, largest_summary) << std::flush))
    print_warning("could not write the job summary to " + file);
  if (settings_.annotates_build && !report.interrupted)
    annotate_build(check_state_of(report), markdown(report, plan, largest_summary),
                   fmt::format("{}-{}", key_of(settings_.subject), report.shard.index));
  if (head_ == ChangeEvent::Head::unknown && settings_.options.comment != PublishOptions::Comment::never)
    print_warning(
        "no comment was posted, because the forge did not say whether it would replace a newer one");
  if (plan.comment != PublicationPlan::Comment::none && has_forge_api(event_)) comment(report, plan);
}

void Publisher::comment(const Report& report, const PublicationPlan& plan) const {
  const bool is_pull_request = event_.kind == CiEvent::Kind::pull_request;
  if (!access_) {
    if (is_pull_request) print_warning("no comment was posted, because there is no token in $GITHUB_TOKEN");
    return;
  }
  if (is_pull_request && event_.pull_request == 0)
    return print_warning("no comment was posted, because no open pull request ends in " +
                         short_commit(event_.head));
  LabelMemory memory = memory_.value_or(LabelMemory{});
  memory.reported = {};
  memory.reported.add(report);
  const std::string hidden = is_pull_request ? memory.to_line() : "";
  const std::string mentions =
      plan.alerts && !settings_.mentions.empty()
          ? abbreviate(fmt::format("\nCC: {}\n", fmt::join(settings_.mentions, " ")), 4000)
          : "";
  const std::string text =
      hidden + markdown(report, plan, largest_comment - hidden.size() - mentions.size()) + mentions;
  const bool may_add = plan.comment == PublicationPlan::Comment::post;
  call_forge("comment", [&] {
    try {
      GitHub(*access_).put_comment(
          {event_.repository, is_pull_request ? event_.pull_request : 0, report.revision.current.commit},
          marker(), text, may_add);
    } catch (const ForgeError& error) {
      if (!error.is_permanent() && error.status != 401) throw;
      const bool has_no_such_comments = error.status == 404 && !is_pull_request;
      if (has_no_such_comments && !may_add) return;
      print_warning(fmt::format("no comment was posted, because {}: {}",
                                has_no_such_comments
                                    ? "this forge may have no comments on commits"
                                    : "the token may not write, as for a fork's or Dependabot's pull request",
                                error.what()));
    }
  });
}

}  // namespace benchgate
