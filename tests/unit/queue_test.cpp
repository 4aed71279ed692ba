#include "jobs/queue.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include "jobs/disk.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/outbox_tasks.hpp"
#include "reporting/store/pull_requests.hpp"

namespace benchgate::test {
namespace {

class Queueing : public testing::Test {
 public:
  static PullRequest at(const std::string& head, std::int64_t time,
                        PullRequestState state = PullRequestState::open) {
    return {1, head, "main", state, false, time};
  }

  std::string active_heads() const {
    std::string heads;
    for (const store::Job& job :
         store::active_jobs(database, queue.repository().id, store::JobKind::pull_request))
      heads += job.head;
    return heads;
  }

  std::vector<store::OutboxTaskKind> drain_tasks() {
    std::vector<store::OutboxTaskKind> kinds;
    while (const auto task = store::next_task(database)) {
      kinds.push_back(task->kind);
      store::finish_task(database, *task);
    }
    return kinds;
  }

  TemporaryFolder folder;
  store::Database database{folder.path() / "test.db", store::Database::Open::create};
  RepositorySettings settings{.name = "acme/kernels", .testbeds = {"h100"}};
  Queue queue{database, settings};
};

TEST_F(Queueing, OnlyAMergeGroupThatLeftTheQueueIsMeasuredWhenItIsSeenAgain) {
  const std::string branch = "gh-readonly-queue/main/pr-2-" + std::string(40, 'a');
  ASSERT_TRUE(queue.notice_merge_group(branch, "m", ""));
  queue.withdraw_merge_group(branch);
  const store::Id again = queue.notice_merge_group(branch, "m", "").value();
  EXPECT_EQ(store::find_job(database, again).value().as<store::ChangeFields>().base, "main");
  store::end_job(database, again, store::JobState::cancelled, "it left the merge queue");
  EXPECT_FALSE(queue.notice_merge_group(branch, "m", "")) << "the words decide nothing";
}

TEST_F(Queueing, EveryOrderOfDeliveryEndsTheSame) {
  const std::vector<PullRequest> events{at("1", 1), at("2", 2), at("2", 3, PullRequestState::closed),
                                        at("3", 4)};
  std::vector<std::size_t> order{0, 1, 2, 3};
  std::int64_t number = 0;
  do {
    ++number;
    for (const std::size_t i : order) {
      PullRequest event = events[i];
      event.number = number;
      queue.notice(event, Source::event);
    }
  } while (std::ranges::next_permutation(order).found);
  EXPECT_EQ(active_heads(), std::string(24, '3'));
}

TEST_F(Queueing, OnlyTheForgeSettlesTwoStatesOfOneSecond) {
  queue.notice(at("2", 5), Source::event);
  EXPECT_EQ(queue.notice(at("1", 5), Source::event), std::nullopt);
  EXPECT_THAT(drain_tasks(), testing::Contains(store::OutboxTaskKind::refresh));
  EXPECT_EQ(active_heads(), "2");
  queue.notice(at("3", 5), Source::fresh);
  EXPECT_EQ(active_heads(), "3");
}

TEST_F(Queueing, PullRequestsGoFirstAndThenTheTip) {
  store::set_mainline(database, queue.repository().id, "main", std::vector<Commit>{{"c"}});
  for (const char* commit : {"a", "c", "b"})
    queue.submit(queue.job_for(store::JobKind::commit, "main", commit));
  queue.notice(at("p", 1), Source::event);
  queue.notice_merge_group("gh-readonly-queue/main/pr-2-x", "m", "");
  std::string order;
  while (const auto job = store::claim_job(database, "h100", "slot " + order)) order += job->head;
  EXPECT_EQ(order, "mpcba");
}

TEST_F(Queueing, ASlotTakesUpItsOwnJobAgain) {
  queue.notice(at("1", 1), Source::event);
  EXPECT_EQ(store::claim_job(database, "mi210", "other"), std::nullopt);
  EXPECT_EQ(store::claim_job(database, "h100", "first")->starts, 1);
  EXPECT_EQ(store::claim_job(database, "h100", "second"), std::nullopt);
  EXPECT_EQ(store::claim_job(database, "h100", "first")->starts, 2);
  store::reconcile_orphaned_jobs(database, settings.testbeds, std::vector<std::string>{"second"});
  EXPECT_EQ(store::claim_job(database, "h100", "second")->head, "1");
}

TEST_F(Queueing, AnEventDuringATaskIsNotLost) {
  const store::Id batch = queue.notice(at("1", 1), Source::event).value();
  const store::OutboxTask task = store::next_task(database).value();
  store::end_job(database, batch, store::JobState::done);
  store::finish_task(database, task);
  EXPECT_THAT(drain_tasks(), testing::ElementsAre(store::OutboxTaskKind::publish));
}

TEST_F(Queueing, APullRequestsCommandsKeepTheirOrder) {
  for (const auto& [id, number] : {std::pair(10, 1), {11, 1}, {12, 2}})
    store::add_command(database, queue.repository().id, {id, number});
  store::postpone_task(database, store::next_task(database).value(), std::chrono::hours(1));
  EXPECT_EQ(store::next_task(database)->subject, 12);
}

TEST_F(Queueing, ASweepRemovesOnlyTheFoldersOfJobsThatAreNotActive) {
  const Settings server{.data_folder = folder.path(), .disk_budget = 0};
  const auto fill = [](const fs::path& place) {
    fs::create_directories(place);
    write_file_atomically(place / "progress.log", std::string(10'000, 'x'));
    return place;
  };
  const fs::path replaced = fill(server.job_folder(queue.notice(at("1", 1), Source::event).value()));
  const fs::path active = fill(server.job_folder(queue.notice(at("2", 2), Source::event).value()));
  const fs::path foreign = fill(active.parent_path() / "lost+found");
  Janitor janitor(server);
  janitor.sweep(database);
  EXPECT_FALSE(fs::exists(replaced));
  EXPECT_TRUE(fs::exists(active));
  EXPECT_TRUE(fs::exists(foreign));
}

}  // namespace
}  // namespace benchgate::test
