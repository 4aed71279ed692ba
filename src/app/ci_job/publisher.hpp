#pragma once

#include "app/ci_job/ci_event.hpp"
#include "reporting/forge/github.hpp"
#include "reporting/publish/label_memory.hpp"
#include "reporting/publish/plan.hpp"

namespace benchgate {

inline constexpr const char* default_accepting_label = "accept-regression";

/// How one subcommand's report is shown, and where.
struct PublisherSettings {
  PublishOptions options;
  /// "ci" or "record". With `subject`, it tells this job's comment from the others.
  std::string command;
  std::string subject;
  /// Markdown that goes above the report.
  std::string title;
  std::string accepting_label;
  /// Whom a comment with an alert notifies.
  std::vector<std::string> mentions;
  std::string summary_file;
  bool annotates_build = false;
  /// Whether `benchgate run` would repeat it.
  bool reproducible = true;
  /// Commits that the report is also of, such as the pull request's head under a test merge.
  std::vector<std::string> other_heads;
};

/// Carries out `plan_publication` in a job that has no server. A forge that fails is only a warning.
class Publisher {
 public:
  Publisher(CiEvent event, std::optional<ForgeAccess> access, PublisherSettings settings)
      : event_(std::move(event)), access_(std::move(access)), settings_(std::move(settings)) {}

  /// Asks the forge where the change stands now, and lets the report pass if a label covers it.
  void apply_label(Report& report);

  /// After that, writes the job summary, a Buildkite annotation and the comment.
  void publish(const Report& report) const;

 private:
  bool can_ask() const;
  void find_merged_pull_request(const Report& report);
  /// False if the forge could not tell.
  bool recall_comment(std::int64_t pull_request);
  std::string marker() const;
  ChangeEvent change() const;
  std::string markdown(const Report& report, const PublicationPlan& plan, std::size_t most_bytes) const;
  void comment(const Report& report, const PublicationPlan& plan) const;

  CiEvent event_;
  std::optional<ForgeAccess> access_;
  PublisherSettings settings_;
  ChangeEvent::Head head_ = ChangeEvent::Head::current;
  /// On the default branch, the pull request that brought the commit.
  std::int64_t merged_ = 0;
  std::optional<LabelMemory> memory_;
};

}  // namespace benchgate
