#include <bit>
#include <cmath>

#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include "core/model/history.hpp"
#include "core/model/job.hpp"
#include "core/model/report_json.hpp"
#include "core/util/glob.hpp"
#include "core/util/json.hpp"
#include "core/util/text.hpp"
#include "core/util/timestamp.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

TEST(Glob, StarsSpanSlashesAndBracketsAreOrdinary) {
  EXPECT_TRUE(name_matches("array/*", "array/reverse/1d"));
  EXPECT_TRUE(name_matches("*/?d", "array/reverse/1d"));
  EXPECT_TRUE(name_matches("sort[8]*", "sort[8]<int>"));
  EXPECT_FALSE(name_matches("array/*", "shared array/copy"));
  EXPECT_FALSE(name_matches("f<int\\*>", "f<int8>"));
}

TEST(Glob, AnEscapedNameMatchesOnlyItself) {
  EXPECT_TRUE(rc::check([] {
    const auto text = rc::gen::container<std::string>(rc::gen::elementOf(std::string("a*?\\/")));
    const std::string name = *text;
    const std::string other = *text;
    RC_ASSERT(name_matches(escape_glob(name), name));
    RC_ASSERT(name_matches(escape_glob(name), other) == (name == other));
  }));
}

TEST(Glob, PathsRespectFolders) {
  EXPECT_TRUE(path_matches("kernels/**", "kernels/a/b.cu"));
  EXPECT_TRUE(path_matches("kernels", "kernels/a/b.cu"));
  EXPECT_TRUE(path_matches("**/*.cu", "b.cu"));
  EXPECT_FALSE(path_matches("*.cu", "kernels/b.cu"));
  EXPECT_FALSE(path_matches("kernels/**", "kernels2/b.cu"));
}

TEST(Text, PrintableIsOneLineOfValidUtf8) {
  EXPECT_EQ(printable("a\n\x1b[2Jµ\xff"), "a  [2Jµ\uFFFD");
  EXPECT_TRUE(rc::check([](const std::string& text) {
    const std::string shown = abbreviate(printable(text), 20);
    RC_ASSERT(shown.size() <= 20U);
    RC_ASSERT(shown.find_first_of("\n\r\x1b") == std::string::npos);
    RC_ASSERT(Json::parse(Json(shown).dump()) == shown);
  }));
}

TEST(Units, TimesAndDirectionsAreRecognised) {
  EXPECT_EQ(nanoseconds_per("us"), 1e3);
  EXPECT_EQ(nanoseconds_per("ms/op"), 1e6);
  EXPECT_EQ(nanoseconds_per("Seconds"), 1e9);
  EXPECT_EQ(nanoseconds_per("ns/byte"), std::nullopt);
  EXPECT_EQ(direction_of("ops per second"), Better::higher);
  EXPECT_EQ(direction_of("B/op"), Better::lower);
  EXPECT_EQ(direction_of("percent"), std::nullopt);
  EXPECT_EQ(conversion_factor("GB/s", "MB/s"), 1000);
  EXPECT_EQ(conversion_factor("Gb/s", "MB/s"), std::nullopt);
  EXPECT_EQ(conversion_factor("ops/s", "MB/s"), std::nullopt);
}

TEST(Units, QuantitiesNeedTheirUnit) {
  EXPECT_DOUBLE_EQ(parse_percentage("2.5 %"), 0.025);
  EXPECT_EQ(parse_duration("1.5h").count(), 5400);
  for (const char* text : {"5", "-1%", "nan%", ""}) EXPECT_THROW(parse_percentage(text), InputError) << text;
  for (const char* text : {"10", "0s", "1x", "m"}) EXPECT_THROW(parse_duration(text), InputError) << text;
}

TEST(Policy, TheLastMatchWinsForEachKey) {
  const Policy policy{.rules = {{.match = "a/*", .threshold = 0.4, .gate = false},
                                {.match = "a/b", .gate = true},
                                {.suite = "other", .threshold = 0.5}}};
  const Gate gate = policy.gate_for({"kernels", "a/b"});
  EXPECT_EQ(gate.threshold, 0.4);
  EXPECT_EQ(gate.unpaired_threshold, 0.4);
  EXPECT_TRUE(gate.enabled);
  EXPECT_FALSE(policy.gate_for({"kernels", "a/c"}).enabled);
  EXPECT_EQ(policy.gate_for({"kernels", "b"}).threshold, 0.02);
}

TEST(JsonText, NonFiniteNumbersBecomeNullOutsideStrings) {
  EXPECT_EQ(parse_json(R"([NaN, -Infinity, -nan, "NaN \" inf", null, -1])").dump(),
            R"([null,null,null,"NaN \" inf",null,-1])");
}

TEST(JsonText, NumbersKeepEveryBit) {
  EXPECT_TRUE(rc::check([](std::uint64_t bits) {
    const auto number = std::bit_cast<double>(bits);
    RC_PRE(std::isfinite(number));
    RC_ASSERT(parse_json(Json(number).dump()).get<double>() == number);
  }));
  EXPECT_EQ(
      parse_json("[18446744073709551615, -9223372036854775808, 18446744073709551616, 1e-999, 5e-324]").dump(),
      "[18446744073709551615,-9223372036854775808,1.8446744073709552e+19,0.0,5e-324]");
}

TEST(JsonText, EveryBeginningIsCutShort) {
  const std::string whole = R"({"a\u00e9\"": [true, null, -1.5e+3, {}], "b": "é"})";
  for (std::size_t length = 0; length < whole.size(); ++length)
    EXPECT_THAT(complaint([&] { parse_json(std::string_view(whole).substr(0, length)); }),
                HasSubstr("cut short"))
        << length;
}

TEST(JsonText, PlainEmptyAndEscapedStringsFollowEachOther) {
  const std::string text = R"({"":"a","b":"","c\n":["d","","é","e\\",null,1,"f"]})";
  EXPECT_EQ(parse_json(text).dump(), text);
  EXPECT_THAT(complaint([] { parse_json(R"({"a" "b"})"); }), HasSubstr("colon"));
}

TEST(JsonText, OnlyValidUnicodeIsRead) {
  for (const char* text :
       {"[\"\xFF\"]", R"(["\udc00"])", R"(["\ud800 "])", "{\"\xC3\": 1}", "{nan: 1}", "[nano]"})
    EXPECT_THAT(complaint([&] { parse_json(text); }), HasSubstr("line 1: invalid JSON")) << text;
  EXPECT_EQ(parse_json(R"("\ud83d\ude00\u0000")"), std::string("😀\0", 5));
}

TEST(JsonText, ErrorsNameTheLineOrTheLimit) {
  EXPECT_THAT(complaint([] { parse_json("{\n\"a\": [1,\n"); }), HasSubstr("line 3: the JSON is cut short"));
  EXPECT_THAT(complaint([] { parse_json("{\n\"a\" 1}"); }), HasSubstr("line 2: invalid JSON"));
  EXPECT_THAT(complaint([] { parse_json(std::string(100'000, '[')); }), HasSubstr("64 deep"));
  EXPECT_THAT(complaint([] { parse_json("[1e999]"); }), HasSubstr("too large"));
  EXPECT_THAT(complaint([] { parse_json("[\n9e308]"); }),
              HasSubstr("line 2: a number in the JSON is too large"));
  EXPECT_THAT(complaint([] { parse_json("[]\n\n[]"); }), HasSubstr("line 3: invalid JSON: more text"));
}

TEST(ReportJson, SurvivesARoundTrip) {
  Report report{.verdict = ReportVerdict::regressed,
                .testbed = {"h100", "H100", "580", "13.0"},
                .revision = {{"aaaa", "main"}, {"bbbb", "working tree", true}},
                .problems = {{"kernels", Side::current, Step::build, "failed", "log\n"}},
                .notes = {"a note"},
                .suggested_renames = {{"a/*", "b/*"}}};
  report.rows = run_rounds([](Side side, int round) {
    std::vector results{result("slow", side == Side::current ? 220 : 110),
                        result(std::string(name_of(side)), 1)};
    if (round == 1 && side == Side::previous) results.erase(results.begin());
    return results;
  });
  const std::string json = report_to_json(report);
  EXPECT_THAT(json, HasSubstr(R"("previous":[110.0,null,110.0)"));
  EXPECT_EQ(report_to_json(report_from_json(json)), json);
  EXPECT_THROW(report_from_json(replace_all(json, R"("a note")", "1")), InputError);
}

TEST(JobJson, SurvivesARoundTrip) {
  const JobSpec job{.repository = "/mirror",
                    .revision = {{"aaaa", "main"}, {"bbbb", "topic"}},
                    .gpu = 3,
                    .environment = {{"A", "b"}},
                    .budget = Seconds(5),
                    .histories = {{"s", {{"c1", "c2"}, {{{"s", "n"}, {}, {std::nan(""), 2}}}, {1}}}}};
  const JobSpec read = job_from_json(job_to_json(job));
  EXPECT_EQ(read.gpu, 3);
  EXPECT_EQ(read.histories.at("s").results_at(1, "s").benchmarks.at(0).value, 2);
  EXPECT_EQ(job_to_json(read), job_to_json(job));
  EXPECT_THROW(job_from_json(R"({"schema": "benchgate.job/1"})"), InputError);
}

TEST(Text, ReplacingCopesWithMillionsOfMatches) {
  EXPECT_EQ(replace_all("-a--b", "-", "--"), "--a----b");
  EXPECT_EQ(replace_all(std::string(4'000'000, 'a'), "a", "bc").size(), 8'000'000U);
}

TEST(History, ResultsWithoutADeviceHideNoEpoch) {
  History history;
  history.add_commit("a", {.device = "H100", .driver = "550"});
  history.add_commit("b", {});
  history.add_commit("c", {.device = "H100", .driver = "580"});
  EXPECT_EQ(history.epoch_starts, std::vector<std::size_t>{2});
}

TEST(Timestamp, TakesFractionsAndOffsets) {
  for (const char* text : {"2026-01-31T12:00:00Z", "2026-01-31T12:00:00.123456789Z",
                           "2026-01-31T14:30:00.5+02:30", "2026-01-31T14:30:00+0230"})
    EXPECT_EQ(parse_timestamp(text), 1'769'860'800) << text;
  EXPECT_EQ(parse_timestamp("yesterday"), std::nullopt);
}

}  // namespace
}  // namespace benchgate::test
