#include "core/util/pattern_index.hpp"

#include <algorithm>
#include <random>

#include "core/util/glob.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

TEST(PatternIndex, NeverLeavesOutAMatch) {
  std::seed_seq seed{1};
  std::mt19937 chance(seed);
  const auto text = [&](std::string_view letters) {
    std::string made(chance() % 7, ' ');
    for (char& letter : made) letter = letters[chance() % letters.size()];
    return made;
  };
  std::vector<std::string> patterns(300);
  PatternIndex index;
  for (std::string& pattern : patterns) index.add(pattern = text("aabb/*?\\"));
  std::size_t matches = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const std::string name = text("aabb/*\\");
    const auto candidates = index.candidates(name);
    ASSERT_TRUE(std::ranges::is_sorted(candidates));
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      if (!name_matches(patterns[i], name)) continue;
      ++matches;
      ASSERT_TRUE(std::ranges::binary_search(candidates, i)) << patterns[i] << " and " << name;
    }
  }
  EXPECT_GT(matches, 1000U);
}

TEST(PatternIndex, OffersFewOfThousands) {
  for (const auto& [before, after] :
       {std::pair("sweep/k", "/big"), {"sweep/*", "/*"}, {"sweep/*/k", "/b*"}}) {
    PatternIndex index;
    for (int i = 1000; i < 6000; ++i) index.add(before + std::to_string(i) + after);
    EXPECT_LE(index.candidates("sweep/k1234/big").size(), 3U) << before;
  }
}

}  // namespace
}  // namespace benchgate::test
