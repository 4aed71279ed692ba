#include "api/api.hpp"
#include "core/model/report_json.hpp"
#include "core/system/files.hpp"
#include "reporting/store/browsing.hpp"
#include "reporting/store/commits.hpp"
#include "reporting/store/history.hpp"
#include "reporting/store/query.hpp"
#include "reporting/store/repositories.hpp"
#include "reporting/store/results.hpp"
#include "reporting/store/runs.hpp"
#include "reporting/store/server_state.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

class Store : public ::testing::Test {
 protected:
  /// A line of commits, oldest first.
  void push(const std::vector<std::string>& ids) {
    std::vector<Commit> line;
    for (std::size_t depth = ids.size(); depth-- > 0;) {
      line.push_back({ids[depth], depth > 0 ? std::vector{ids[depth - 1]} : std::vector<std::string>{}, "", 0,
                      std::int64_t(depth)});
    }
    store::set_mainline(database, repository, "main", line);
  }

  void record(const std::string& commit, double value, const Testbed& testbed = {"h100", "H100"},
              const SuiteMethod& method = {}) {
    const Report report{.testbed = testbed,
                        .revision = {.current = {commit}},
                        .rows = {{.id = {"s", "a"}, .value = {.current = value}}},
                        .methods = {method}};
    store::add_to_history(database, repository, store::add_run(database, repository, {}, report), report);
  }

  History past_of(const std::string& commit) const {
    return store::load_history(database, {repository, "h100"}, commit, 100,
                               [](const BenchmarkId&) { return true; });
  }

  TemporaryFolder folder;
  fs::path file = folder.path() / "test.db";
  store::Database database{file, store::Database::Open::create};
  store::Id repository = store::ensure_repository(database, "acme/kernels").id;
};

TEST_F(Store, AChangeOfSamplingStartsAnEpoch) {
  push({"a", "b", "c", "d"});
  record("a", 1);
  for (const char* commit : {"b", "c"})
    record(commit, 2, {"h100"}, {"s", Tool::nvbench, Sampling::shortened});
  record("d", 1);
  const History history = past_of("d");
  EXPECT_THAT(history.epoch_starts_of(history.series.at(0)), ElementsAre(1, 3));
  EXPECT_TRUE(past_of("c").differs_in_sampling("s", Sampling::own));
}

TEST_F(Store, ANewVersionOfALibraryStartsAnEpochEvenAfterACommitThatNamesNone) {
  push({"a", "b", "c", "d"});
  record("a", 1, {.name = "h100", .libraries = {{"s", {{"PyTorch", "2.9"}}}}});
  record("b", 1, {.name = "h100", .libraries = {{"other", {{"PyTorch", "2.1"}}}}});
  record("c", 2, {.name = "h100", .libraries = {{"s", {{"PyTorch", "2.10"}}}}});
  record("d", 2, {.name = "h100", .libraries = {{"s", {{"PyTorch", "2.10"}, {"cuDNN", "9"}}}}});
  const History history = past_of("d");
  EXPECT_THAT(history.epoch_starts, ElementsAre(2));
  EXPECT_THAT(history.new_libraries, ElementsAre(testing::Pair("c", "PyTorch 2.9 → 2.10")));
}

TEST_F(Store, TheFirstReleaseShortenedOnlyGoogleBenchmark) {
  push({"a", "b"});
  record("a", 1);
  database.sqlite().exec("UPDATE result SET sampling = NULL");
  for (const Tool harness : {Tool::googlecpp, Tool::nvbench}) {
    record("b", 2, {"h100"}, {"s", harness, Sampling::shortened});
    EXPECT_EQ(past_of("b").series.at(0).sampling_changes().empty(), harness == Tool::googlecpp);
  }
}

TEST_F(Store, HistoryIsOneCommitsPastOnOneTestbed) {
  push({"a", "b", "c", "d", "e"});
  record("e", 5);
  record("a", 1);
  record("d", 4, {"h100", "H100", "new driver"});
  record("b", 2);
  record("c", 300, {"mi210"});
  const History history = past_of("d");
  EXPECT_THAT(history.commits, ElementsAre("a", "b", "d"));
  EXPECT_THAT(history.series.at(0).values, ElementsAre(1, 2, 4));
  EXPECT_THAT(history.epoch_starts, ElementsAre(2));
  EXPECT_EQ(store::last_measured(database, {repository, "h100"}, "c"), "b");
}

TEST_F(Store, AForcePushHidesCommitsAndLosesNothing) {
  push({"a", "b", "c"});
  for (const char* commit : {"a", "b", "c"}) record(commit, 1);
  push({"a", "x"});
  record("x", 2);
  EXPECT_THAT(past_of("x").commits, ElementsAre("a", "x"));
  EXPECT_THAT(past_of("c").commits, ElementsAre("a", "b", "c"));
  const auto points = store::load_points(database, {repository, "h100"},
                                         store::list_benchmarks(database, repository).at(0).row, {10});
  ASSERT_EQ(points.size(), 2U);
  EXPECT_EQ(points[1].measurement.commit, "x");
}

TEST_F(Store, AComparisonGetsARunsReportOnlyForThatRunsCommits) {
  const std::string parent(40, 'a');
  const std::string child(40, 'b');
  push({parent, child});
  const Report report{.testbed = {"h100"},
                      .revision = {{parent}, {child}},
                      .rows = {{.id = {"s", "a"}, .basis = Basis::paired, .value = {1, 2}}}};
  store::add_to_history(database, repository, store::add_run(database, repository, {}, report), report);
  const auto compare_parent_with = [&](const std::string& commit) {
    const http::Request request{"GET",
                                {"api", "v1", "repositories", "acme", "kernels", "compare"},
                                {{"previous", parent}, {"current", commit}}};
    return report_from_json(api::handle(request, {}, database).body);
  };
  EXPECT_EQ(compare_parent_with(child).rows.at(0).basis, Basis::paired);
  EXPECT_EQ(compare_parent_with(parent).revision.current.commit, parent);
}

TEST_F(Store, AFailedWriteLeavesNothing) {
  const auto fail_midway = [&] {
    store::record_delivery(database, "guid");
    throw std::runtime_error("disk full");
  };
  EXPECT_THROW(database.write(fail_midway), std::runtime_error);
  EXPECT_TRUE(store::record_delivery(database, "guid"));
  EXPECT_FALSE(store::record_delivery(database, "guid"));
}

TEST_F(Store, RefusesFilesThatItMightDamage) {
  const auto open = [&] {
    return complaint([&] { const store::Database again(file, store::Database::Open::create); });
  };
  EXPECT_EQ(database.sqlite().execAndGet("PRAGMA journal_mode").getString(), "wal");
  database.sqlite().exec("PRAGMA user_version = 999");
  EXPECT_THAT(open(), HasSubstr("a newer benchgate"));
  database.sqlite().exec("PRAGMA application_id = 1");
  EXPECT_THAT(open(), HasSubstr("not a benchgate database"));
}

}  // namespace
}  // namespace benchgate::test
