#include "reporting/render/render.hpp"

#include "core/util/text.hpp"
#include "reporting/forge/github.hpp"
#include "reporting/render/commands.hpp"
#include "reporting/render/figures.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/render/report_wording.hpp"
#include "reporting/render/row_table.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

Row changed_row(const std::string& name, Verdict verdict, double ratio) {
  return {.id = {.name = name},
          .verdict = verdict,
          .basis = Basis::paired,
          .status = {Status::ok, Status::ok},
          .value = {44'301, 44'301 * ratio},
          .ratio = ratio,
          .interval = Interval{ratio - 0.01, ratio + 0.01},
          .threshold = 0.02};
}

TEST(Figures, AreShortAndNeverMisleading) {
  EXPECT_EQ(format_value(47'890, {}), "47.9 µs");
  EXPECT_EQ(format_value(999.7, {}), "1.00 µs");
  EXPECT_EQ(format_value(2e12, {}), "2000 s");
  EXPECT_EQ(format_value(512, Metric("B/op")), "512 B/op");
  EXPECT_EQ(format_value(1073741824, Metric("bytes")), "1 GiB");
  EXPECT_EQ(format_value(1536, Metric("MiB")), "1.50 GiB");
  EXPECT_EQ(format_value(2500, Metric("MB")), "2.50 GB");
  EXPECT_EQ(format_value(2.1e12, Metric("bytes/s")), "2.10 TB/s");
  EXPECT_EQ(format_value(0.004, Metric("GB/s")), "4 MB/s");
  EXPECT_EQ(format_value(2000, Metric("Mb/s")), "2000 Mb/s");
  EXPECT_EQ(format_value(3.4e9, Metric("items/s")), "3.40 G items/s");
  EXPECT_EQ(format_value(64'000, Metric("allocs")), "64000 allocs");
  EXPECT_EQ(format_large_count(64'000), "64000");
  EXPECT_EQ(format_large_count(159'580'160), "160 million");
  EXPECT_EQ(format_large_count(999'900'000), "1.00 billion");
  EXPECT_EQ(format_interval({1.07, 1.09}), "1.07–1.09");
  EXPECT_EQ(format_interval({1.0042, 1.0511}), "1.004–1.052");
  EXPECT_EQ(format_interval({1.00053, 1.06523}), "1.0005–1.0653");
  EXPECT_EQ(format_interval({0.9, 0.99995}), "0.90000–0.99995");
  EXPECT_EQ(format_interval({1.01, 1.02}), "1.01–1.02");
}

TEST(Figures, AHugeGainHasAMeanAboveZero) {
  EXPECT_THAT(summary_sentence({.rows = {changed_row("cached", Verdict::improved, 0.000125)}}),
              HasSubstr("sides: 0.000125 "));
}

TEST(Markdown, NamesNoAxisIfAWholeSweepChanged) {
  Report report;
  for (int size = 0; size < 12; ++size) {
    Row& row = report.rows.emplace_back(changed_row("sum/n=" + std::to_string(size), Verdict::regressed, 2));
    row.axes = {{"n", std::to_string(size)}};
  }
  EXPECT_THAT(render_report(report, {.format = Format::markdown}), HasSubstr(", all got slower."));
}

TEST(Markdown, PutsTheAnswerFirst) {
  const Report report{
      .verdict = ReportVerdict::regressed,
      .revision = {{"77983ff00"}, {"ab12cd300"}},
      .rows = {changed_row("calm", Verdict::unchanged, 1), changed_row("reverse", Verdict::regressed, 1.08)}};
  const std::string text = render_report(report, {.format = Format::markdown});
  EXPECT_THAT(text,
              ::testing::StartsWith(
                  "### benchgate: 1 regression in 2 benchmarks\nCurrent `ab12cd3`, previous `77983ff`"));
  EXPECT_THAT(text.substr(0, text.find("<details>")),
              AllOf(HasSubstr("| 🔴 slower | `reverse` | 47.8 µs | 44.3 µs | 1.08 | 1.07–1.09 |"),
                    Not(HasSubstr("calm"))));
}

TEST(Markdown, FitsACommentWhateverTheReportHolds) {
  Report report{.verdict = ReportVerdict::regressed,
                .notes = std::vector<std::string>(500, std::string(400, 'n'))};
  report.problems.assign(100, {"suite", Side::current, Step::build, "failed", std::string(9000, 'x')});
  for (int i = 0; i < 3000; ++i) {
    report.rows.push_back(changed_row(std::string(100, '|') + std::to_string(i),
                                      i % 2 == 0 ? Verdict::inconclusive : Verdict::regressed, 1.1));
  }
  report.rows.push_back(changed_row("the worst", Verdict::regressed, 3));
  const std::string text = render_report(report, {.format = Format::markdown, .most_bytes = largest_comment});
  EXPECT_LE(text.size(), largest_comment);
  EXPECT_THAT(text, AllOf(HasSubstr("the worst"), HasSubstr("more rows did not fit")));
}

TEST(Terminal, KeepsNamesWholeAndHarmlessOnANarrowScreen) {
  const std::string name = std::string(50, 'n') + "\x1b[2J";
  const std::string text = terminal_table(
      row_table({.rows = {changed_row(name, Verdict::regressed, 1.08)}}, needs_attention), {.width = 60});
  EXPECT_THAT(text, AllOf(HasSubstr(std::string(50, 'n')), Not(HasSubstr("\x1b"))));
  for (const std::string& line : split(text, '\n')) EXPECT_LE(line.size(), 60U) << line;
}

TEST(CommitStatus, IsNeverGreenWhileABenchmarkIsBroken) {
  Report report{
      .verdict = ReportVerdict::incomplete, .passed = true, .rows = {changed_row("a", Verdict::removed, 1)}};
  EXPECT_EQ(check_state_of(report), CheckState::neutral);
  EXPECT_THAT(headline(report), HasSubstr("incomplete, 1 removed"));
  report.rows[0].verdict = Verdict::failed;
  EXPECT_EQ(check_state_of(report), CheckState::neutral);
  report.passed = false;
  EXPECT_EQ(check_state_of(report), CheckState::failure);
}

TEST(CalibrationAdvice, UngatesOnlyTheNoisyMetric) {
  const Calibration calibration{
      .benchmarks = {{.id = {"", "a", "time"}, .smallest_change = 0.01, .too_noisy = false},
                     {.id = {"", "a", "cpu_time"}, .smallest_change = 0.5}}};
  EXPECT_THAT(render_calibration(calibration, {}),
              ::testing::EndsWith("[[rule]]\nmetric = \"cpu_time\"\nmatch = \"a\"\ngate = false\n"));
}

TEST(Terminal, OffersTheBisectCommandOnOneLine) {
  const Report report{.verdict = ReportVerdict::regressed,
                      .revision = {{std::string(40, 'a')}, {std::string(40, 'b')}},
                      .rows = {changed_row("reverse", Verdict::regressed, 1.08)}};
  EXPECT_THAT(render_report(report, {.style = {.width = 40}, .suggest_bisect = true}),
              HasSubstr(bisect_command(report)));
}

TEST(Terminal, EveryReportFitsANarrowScreen) {
  Report report{.verdict = ReportVerdict::regressed,
                .rows = {changed_row("array/reverse/1d", Verdict::regressed, 1.08),
                         changed_row("転置/2d", Verdict::inconclusive, 1.03)}};
  report.rows[0].note = "a note of many words, which is far too long for the end of its row";
  const std::string commit(40, 'a');
  const Bisection bisection{
      .probes = {{commit, report.rows[0].note, commit, Speed::undecided, 1.03, "too noisy"}},
      .findings = {{.candidates = {{.id = commit, .subject = report.rows[0].note}},
                    .rows = report.rows,
                    .report = report}}};
  const Calibration calibration{.benchmarks = {{{.name = "array/reverse/1d"}, {}, 44'301, 0.2, 0.5}}};
  const std::vector<Change> changes{
      {.id = {.name = "array/reverse/1d"}, .commit = {commit, commit}, .level = {100, 200}}};
  const CodeDiff code{.counts = {1},
                      .kernels = {{"reverse(float*, int)",
                                   "",
                                   "sm_90",
                                   KernelStatus::changed,
                                   {KernelResources{100, 24}, KernelResources{120, 40}}}}};
  for (const std::size_t width : {40U, 60U, 80U}) {
    const RenderOptions options{.style = {.width = width}};
    const std::string text = render_bisection(bisection, options) + render_calibration(calibration, options) +
                             render_changes(changes, {}, options) + render_code_diff(code, options, false);
    for (const std::string& line : split(text, '\n')) EXPECT_LE(columns_of(line), width) << line;
    EXPECT_THAT(text, AllOf(HasSubstr("1.07–1.09"), HasSubstr("24 → 40"), HasSubstr("row\n")));
  }
}

TEST(Terminal, WideCharactersTakeTwoColumns) {
  EXPECT_EQ(columns_of(""), 0U);
  EXPECT_EQ(columns_of("1 µs → 転置"), 11U);
}

}  // namespace
}  // namespace benchgate::test
