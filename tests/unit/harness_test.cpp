#include <numeric>
#include <regex>

#include <rapidcheck.h>

#include "adapters/drivers/choice.hpp"
#include "adapters/drivers/name_pattern.hpp"
#include "adapters/formats/identity.hpp"
#include "adapters/formats/steady_names.hpp"
#include "core/util/text.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

Program program(const std::string& command) {
  return {ShellCommand(command), false, "OUT/results.json", "IN"};
}

/// With single spaces, since edits leave the spaces around what they remove.
std::string narrowed_script(const Driver& driver, const std::string& command, const std::vector<Result>& all,
                            const std::vector<std::size_t>& wanted, const Flags& flags = {}) {
  Subset subset{.all = all};
  for (const std::size_t place : wanted) subset.wanted.push_back(&all.at(place));
  return std::regex_replace(driver.narrowed(program(command), flags, subset).at(0).script, std::regex(" +"),
                            " ");
}

Result selectable(const std::string& name, std::vector<std::string> selector) {
  return {.id = {.name = name}, .selector = std::move(selector)};
}

TEST(GoogleBenchmark, ReadsAListingInEachFormat) {
  const std::string json =
      "{\n  \"benchmarks\": [\n    {\n      \"name\": \"a<1, \\\"x\\\">\"\n    }\n  ]\n}\n";
  const std::string other = "{\n  \"benchmarks\": [\n    {\n      \"name\": \"name\"\n    }\n  ]\n}\n";
  for (const std::string& text : {std::string("a<1, \"x\">\nname\n"), json + other,
                                  std::string("name\n\"a<1, \"\"x\"\">\"\nname\n\"name\"\n")}) {
    std::vector<std::string> names;
    for (const Result& one : google_benchmark_driver().read_listing({.results = text}, {}).benchmarks)
      names.push_back(one.id.name);
    EXPECT_THAT(names, ElementsAre("a<1, \"x\">", "name")) << text;
  }
}

TEST(Names, LoseAddressesButKeepConstants) {
  for (const char* address :
       {"0x7f3a5c2e1d90", "0x000055d0c8a3b2a0", "0xc000012345", "0xffff8a2c41d0", "0x7F3A00000000"})
    EXPECT_EQ(without_addresses(std::string("fill/") + address + "/8"), "fill/0x…/8");
  EXPECT_EQ(without_addresses("<A object at 0x1c3a2b0>"), "<A object at 0x…>");
  for (const char* name :
       {"copy/0x1000", "mask/0xffffffffffff", "mask/0x7fffffffffff", "seed/0x9e3779b97f4a7c15",
        "size/0x600000000000", "0xdeadbeef", "write at 0x1000000", "read at 0x20001040", "1920x1080", "0x"})
    EXPECT_EQ(without_addresses(name), name);
}

TEST(Names, LoseOnlyTheCheckoutsOwnPath) {
  std::vector<Result> results{result("read[/a/b/x]", 1), result("walk[/a/b]", 1), result("read[/a/bc/x]", 1)};
  make_names_steady(results, std::vector<std::string>{"/a/b"});
  EXPECT_EQ(results[0].id.name, "read[x]");
  EXPECT_EQ(results[0].own_name(), "read[/a/b/x]");
  EXPECT_EQ(results[1].id.name, "walk[.]");
  EXPECT_EQ(results[2].id.name, "read[/a/bc/x]");
}

TEST(ShellCommand, FindsAProgramAmongQuotesRedirectionsAndPipes) {
  const ShellCommand command(
      R"-(cd "go" && X='go test' /usr/bin/go test -bench 'A|B' $(echo a; b) 2>&1 >log | tee x # go test)-");
  const auto words = command.invocation_of("go", "test");
  ASSERT_EQ(words.size(), 5U);
  EXPECT_EQ(words[3].text, "A|B");
  EXPECT_THAT(command.with_at(words.back().end, {"-x", "a b"}), HasSubstr("b) -x 'a b' 2>&1 >log | tee"));
  EXPECT_TRUE(ShellCommand("go test a && go test b").invocation_of("go", "test").empty());
}

TEST(ShellCommand, SeesAFlagOnlyAsAWholeWord) {
  const ShellCommand command("GOFLAGS=-benchtime=1s sh -c './bench --min-time-x 1 --timeout 2'");
  EXPECT_TRUE(command.sets("-benchtime") && command.sets("--timeout"));
  EXPECT_FALSE(command.sets("--min-time") || command.sets("-timeout"));
}

TEST(ShellCommand, TakesAnyText) {
  EXPECT_TRUE(rc::check([] {
    const auto text =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab '\"\\$(){}<>&|;#\n`2")));
    RC_ASSERT(ShellCommand(text).with({}) == text);
  }));
}

TEST(NamePattern, MatchesExactlyItsNames) {
  EXPECT_TRUE(rc::check([] {
    const auto name = rc::gen::map(
        rc::gen::resize(4, rc::gen::container<std::vector<std::string>>(
                               rc::gen::element<std::string>("a", "b", "(", "]", "}", "|", "\\", "é", "è"))),
        [](const std::vector<std::string>& parts) {
          return std::accumulate(parts.begin(), parts.end(), std::string("x"));
        });
    const auto names = *rc::gen::nonEmpty(rc::gen::container<std::set<std::string>>(name));
    const std::string pattern = patterns_for({names.begin(), names.end()}).at(0);
    RC_ASSERT(printable(pattern) == pattern);
    const std::string other = *name;
    RC_ASSERT(std::regex_search(other, std::regex(pattern)) == names.contains(other));
    RC_ASSERT(std::regex_search(*names.rbegin(), std::regex(pattern)));
  }));
}

TEST(Nvbench, OurFlagsGoBeforeTheUsersBenchmarks) {
  EXPECT_EQ(nvbench_driver().whole(program("./b -a N=1 -b sort -d 1 -b scan"), {"--no-batch"}).script,
            "./b -a N=1 --no-batch -d 0 -b sort -d 1 -b scan --json OUT/results.json");
  EXPECT_EQ(nvbench_driver().whole(program("./b --devices all"), {}).script,
            "./b --devices all --json OUT/results.json");
}

TEST(Nvbench, SelectsByPositionAndKeepsTheUsersOptionsForEachBenchmark) {
  const std::vector all{selectable("2d/N=1", {"0", "N=1"}), selectable("scan/N=2^4", {"1", "N[pow2]=4"})};
  EXPECT_EQ(narrowed_script(nvbench_driver(), "./b", all, {0}),
            "./b -d 0 --json OUT/results.json -b 0 -a N=1");
  EXPECT_EQ(narrowed_script(nvbench_driver(), "./b -b 7 --csv x -b \"$NAME\" --timeout 3", all, {1}),
            "./b -d 0 -b \"$NAME\" --timeout 3 -a 'N[pow2]=4' --csv x --json OUT/results.json");
}

TEST(Nvbench, NamesakesRunTogetherSoThatTheyKeepTheirNumbers) {
  std::vector all{selectable("twin", {"0"}), selectable("other", {"1"}), selectable("twin", {"2"})};
  number_namesakes(all);
  EXPECT_THAT(narrowed_script(nvbench_driver(), "./b", all, {2}), ::testing::EndsWith("-b 0 -b 2"));
}

TEST(Nvbench, TheUsersCriterionWins) {
  const ShellCommand command("./b --stopping-criterion entropy");
  EXPECT_THAT(nvbench_driver().short_flags({{&command}}).at(0),
              ElementsAre("--throttle-threshold", "0", "--no-batch"));
  EXPECT_THAT(nvbench_driver().short_flags({.metrics = {"nv/batch/time/gpu/mean"}}).at(0),
              Not(::testing::Contains("--no-batch")));
}

TEST(Primbench, NeverSetsATimeoutBelowTheUsersMinimum) {
  const ShellCommand command("./b --min-secs 5");
  EXPECT_THAT(primbench_driver().short_flags({{&command}}), IsEmpty());
  EXPECT_EQ(narrowed_script(primbench_driver(), "./b --json-out mine.json", {result("type: a<b>", 1)}, {0}),
            "./b --json-out mine.json --filter '^type: a<b>$' --csv-out OUT/results.json");
}

TEST(Julia, TheHooksAreLoadedAfterTheUsersOptions) {
  const auto script = [](const std::string& command) {
    return julia_driver().whole(program(command), {}).script;
  };
  EXPECT_EQ(script("X=1 julia +1.10 -L mine.jl perf/run.jl a.jl"),
            "X=1 julia +1.10 -L mine.jl --load IN/benchgate.jl perf/run.jl a.jl");
  EXPECT_EQ(script("julia --project -e 'f()' && mv a b"),
            "julia --project --load IN/benchgate.jl -e 'f()' && mv a b");
}

/// nvbench's parser stops at the first flag that it does not know, before it opens the file.
Answer nvbench_answer(const Launch& launch, const std::string& unknown_flag) {
  if (launch.script.ends_with("--help")) return {{.log = "--help-axes"}};
  const bool refuses = launch.script.find(unknown_flag) != std::string::npos;
  return {.completion = {.exit_code = refuses ? 1 : 0}, .wrote_probe = !refuses};
}

TEST(DriverChoice, BothSidesGetTheFlagsThatTheOlderOneAccepts) {
  const Program bench = program("./b");
  const DriverChoice choice =
      choose_drivers({{&bench}, {&bench}}, Sampling::shortened, {}, [](Side side, const Launch& launch) {
        return nvbench_answer(launch, side == Side::previous ? "--no-batch" : "nothing");
      });
  EXPECT_EQ(choice.method("").harness, Tool::nvbench);
  EXPECT_THAT(choice.flags,
              AllOf(::testing::Contains("--min-samples"), Not(::testing::Contains("--no-batch"))));
}

TEST(DriverChoice, AFlagThatOneSideSetsIsAddedToNeither) {
  const Program previous = program("./b --min-samples 99");
  const Program current = program("./b");
  const auto ask = [](Side /*side*/, const Launch& launch) { return nvbench_answer(launch, "nothing"); };
  EXPECT_THAT(choose_drivers({{&previous}, {&current}}, Sampling::shortened, {}, ask).flags,
              Not(::testing::Contains("--min-samples")));
  EXPECT_THAT(choose_drivers({{&previous}, {&current}}, Sampling::own, {}, ask).flags, IsEmpty());
}

TEST(DriverChoice, ASideThatCannotStartHoldsNothingBackButAnotherHarnessDoes) {
  const Program bench = program("./b");
  for (const int exit_code : {127, 2}) {
    const DriverChoice choice =
        choose_drivers({{&bench}, {&bench}}, Sampling::shortened, {}, [&](Side side, const Launch& launch) {
          return side == Side::previous ? Answer{{.exit_code = exit_code}}
                                        : nvbench_answer(launch, "nothing");
        });
    EXPECT_EQ(choice.drivers.previous, &plain_driver());
    EXPECT_EQ(choice.drivers.current, &nvbench_driver());
    EXPECT_EQ(choice.flags.empty(), exit_code == 2);
  }
}

}  // namespace
}  // namespace benchgate::test
