#include "samples.hpp"
#include "verdict/judge/plain_renames.hpp"
#include "verdict/judge/unused_rules.hpp"

namespace benchgate::test {
namespace {

using Names = std::vector<std::string_view>;
using ::testing::Pair;

bool are_one(std::string_view removed, std::string_view added) {
  return plain_renames({&removed, 1}, {&added, 1}).size() == 1;
}

TEST(PlainRenames, KeepMostWords) {
  EXPECT_TRUE(are_one("sort/radix/n=1024", "sort/onesweep/n=1024"));
  EXPECT_TRUE(are_one("BM_SortRadix/1024", "BM_SortOnesweep/1024"));
  EXPECT_TRUE(are_one("array/copy", "private array/copy"));
  EXPECT_TRUE(are_one("sort_keys", "SortKeys"));
  EXPECT_TRUE(are_one("b.py::test_sort_radix[64]", "b.py::test_sort_onesweep[64]"));
  EXPECT_FALSE(are_one("relu/n=1024", "matmul/n=1024"));
  EXPECT_FALSE(are_one("relu/m=1/n=2/k=3", "matmul/m=1/n=2/k=3"));
  EXPECT_FALSE(are_one("BM_relu/8/manual_time", "BM_matmul/8/manual_time"));
  EXPECT_FALSE(are_one("1", "1/"));
}

TEST(PlainRenames, KeepEveryNumberAndEveryAxis) {
  EXPECT_FALSE(are_one("sort/radix/keys/100", "sort/radix/keys/1000"));
  EXPECT_FALSE(are_one("sort/radix/keys/f16", "sort/radix/keys/f32"));
  EXPECT_FALSE(are_one("gemm/tiled/fast/2/8", "gemm/tiled/fast/8/2"));
  EXPECT_FALSE(are_one("sort/radix/keys/type=int", "sort/radix/keys/type=float"));
  EXPECT_FALSE(are_one("sort/radix/keys", "sort/radix/keys/order=up"));
}

TEST(PlainRenames, PairOneToOne) {
  EXPECT_THAT(plain_renames(Names{"sort/radix/n=1"}, Names{"sort/merge/n=1", "sort/quick/n=1"}), IsEmpty());
  EXPECT_THAT(plain_renames(Names{"sort/merge/n=1", "sort/quick/n=1"}, Names{"sort/radix/n=1"}), IsEmpty());
  EXPECT_THAT(plain_renames(Names{"cub/sort/radix/keys/n=1"},
                            Names{"cub/sort/merge/keys/n=1", "cub/sort/merge/pairs/n=1"}),
              IsEmpty());
  EXPECT_THAT(plain_renames(Names{"cub/sort/radix/keys/n=1", "cub/sort/radix/pairs/n=1"},
                            Names{"cub/sort/merge/pairs/n=1", "cub/sort/merge/keys/n=1"}),
              ElementsAre(Pair(0, 1), Pair(1, 0)));
}

TEST(PlainRenames, AreComparedUnderTheStricterRule) {
  const auto rows = run_rounds(
      [](Side side, int round) {
        return std::vector{side == Side::current ? result("sort/onesweep/n=8", 10'000.5 + round)
                                                 : result("sort/radix/n=8", 1000.5)};
      },
      32, {.rules = {{.match = "*onesweep*", .gate = false}}});
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].previous_name, "sort/radix/n=8");
  EXPECT_TRUE(rows[0].breaks_gate());
}

TEST(UnusedRules, AreNamedUnlessTheirSuiteWasNotMeasured) {
  const auto notes = [](std::vector<std::string> suites) {
    Report report{.rows = {{.id = {"dense", "gemm"}, .previous_name = "matmul"}}};
    note_unused_rules(report, {.rules = {{.match = "g*"},
                                         {.match = "matmul"},
                                         {.match = "gmem"},
                                         {.suite = "dnese"},
                                         {.suite = "dense", .metric = "bytes"}},
                               .suites = std::move(suites)});
    return report.notes;
  };
  EXPECT_THAT(notes({"dense"}), ElementsAre(HasSubstr(R"(match = "gmem")"), HasSubstr(R"(suite = "dnese")"),
                                            HasSubstr(R"(metric = "bytes")")));
  EXPECT_THAT(notes({"dense", "sparse"}), ElementsAre(HasSubstr("dnese"), HasSubstr("bytes")));
}

}  // namespace
}  // namespace benchgate::test
