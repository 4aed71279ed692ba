#include "reporting/publish/plan.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reporting/publish/acceptance.hpp"
#include "reporting/render/headline.hpp"

namespace benchgate {
namespace {

using Outcomes = std::span<const TestbedOutcome>;

template <typename Test>
bool any_report(Outcomes outcomes, Test test) {
  return std::ranges::any_of(
      outcomes, [&](const TestbedOutcome& one) { return one.report != nullptr && test(*one.report); });
}

Check overall_check(Outcomes outcomes) {
  Check overall = check_of(outcomes.front());
  std::vector<std::string> titles;
  bool all_agree = true;
  for (const TestbedOutcome& outcome : outcomes) {
    const Check own = check_of(outcome);
    overall.state = std::max(overall.state, own.state);
    all_agree &= own.title == overall.title;
    titles.push_back(outcome.testbed + ": " + own.title);
  }
  if (!all_agree) overall.title = fmt::format("{}", fmt::join(titles, "; "));
  return overall;
}

bool is_worth_a_comment(const ChangeEvent& event, Outcomes outcomes, const PublishOptions& options,
                        const PublicationPlan& plan) {
  if (options.comment != PublishOptions::Comment::usual)
    return options.comment == PublishOptions::Comment::always || plan.alerts;
  if (event.kind == ChangeEvent::Kind::default_branch) {
    return any_report(outcomes, [](const Report& report) {
      return !report.acceptance && (!report.passed || reports_slowdown(report));
    });
  }
  return event.is_labelled || plan.check.state == CheckState::needs_approval ||
         any_report(outcomes, [](const Report& report) { return !report.rows.empty() || !report.passed; });
}

bool may_comment(const ChangeEvent& event, Outcomes outcomes, const PublishOptions& options) {
  // A shard is only a part, and a job that was cancelled has often been replaced by a newer one.
  if (options.comment == PublishOptions::Comment::never || event.head != ChangeEvent::Head::current ||
      any_report(outcomes, [](const Report& report) { return report.shard.count > 1 || report.interrupted; }))
    return false;
  return options.comment != PublishOptions::Comment::usual || event.kind == ChangeEvent::Kind::pull_request ||
         event.kind == ChangeEvent::Kind::default_branch;
}

}  // namespace

Check check_of(const TestbedOutcome& outcome) {
  if (outcome.report == nullptr) return outcome.without_report;
  const auto& acceptance = outcome.report->acceptance;
  if (!acceptance) return {check_state_of(*outcome.report), headline(*outcome.report)};
  return {CheckState::success,
          fmt::format("accepted by {}: {}", acceptance->by.empty() ? "a label" : acceptance->by,
                      acceptance->reason)};
}

PublicationPlan plan_publication(const ChangeEvent& event, Outcomes outcomes, const PublishOptions& options) {
  PublicationPlan plan{.check = overall_check(outcomes)};
  plan.alerts = any_report(outcomes, [](const Report& report) {
    return !report.acceptance && (!report.passed || summarise(report)[Verdict::regressed] > 0);
  });
  plan.offers_acceptance =
      (event.kind == ChangeEvent::Kind::pull_request || event.kind == ChangeEvent::Kind::merge_queue) &&
      plan.check.state == CheckState::failure &&
      !any_report(outcomes, [](const Report& report) { return !report.passed && !can_be_accepted(report); });
  if (may_comment(event, outcomes, options))
    plan.comment = is_worth_a_comment(event, outcomes, options, plan) ? PublicationPlan::Comment::post
                                                                      : PublicationPlan::Comment::edit;
  return plan;
}

}  // namespace benchgate
