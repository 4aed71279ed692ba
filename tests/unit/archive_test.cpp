#include "reporting/history/archive.hpp"

#include "samples.hpp"

namespace benchgate::test {
namespace {

TEST(RecordedBaseline, KeepsItsOwnDriverWhenAnotherSuiteHasMovedOn) {
  const auto save = [](const fs::path& file, const Commit& commit, const char* suite, const char* driver) {
    Report report{.testbed = {"h100", "H100", driver}, .revision = {.current = {commit.id}}};
    report.rows.push_back({.id = {suite, "a"},
                           .verdict = Verdict::added,
                           .status = {.current = Status::ok},
                           .value = {.current = 100}});
    open_database_archive(file, "acme/kernels")->save({report, {commit}, true});
  };
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "bench.db";
  const Commit first{std::string(40, 'a')};
  const Commit second{.id = std::string(40, 'b'), .parents = {first.id}, .depth = 1};
  save(file, first, "slow", "570");
  save(file, second, "quick", "580");

  const History past = open_database_archive(file, "acme/kernels")
                           ->baseline({"slow", "h100", std::string(40, 'c'), {second.id, first.id}, true});
  EXPECT_THAT(past.commits, ElementsAre(first.id));
  EXPECT_EQ(past.testbed.driver, "570");
}

}  // namespace
}  // namespace benchgate::test
