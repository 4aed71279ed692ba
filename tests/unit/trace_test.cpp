#include <gmock/gmock.h>

#include "core/util/error.hpp"
#include "core/util/shell_words.hpp"
#include "core/util/text.hpp"
#include "measure/trace/attribution.hpp"
#include "measure/trace/counters.hpp"
#include "measure/trace/work.hpp"

namespace benchgate::test {
namespace {

/// A capital is a kernel of 1 µs, '|' a synchronisation, and '_' an idle µs. Brackets enclose a timed span.
trace::Trace trace_of(std::string_view steps) {
  trace::Trace trace;
  double clock = 0;
  double call = 0;
  for (const char step : steps) {
    ++call;
    if (step == '[') trace.timed_spans.push_back({call});
    if (step == ']') trace.timed_spans.back().last_call = call;
    if (step == '_') clock += 1000;
    if (step == '[' || step == ']' || step == '_') continue;
    const auto index =
        std::size_t(std::ranges::find(trace.names, std::string(1, step)) - trace.names.begin());
    if (index == trace.names.size()) {
      trace.names.emplace_back(1, step);
      trace.operations.push_back({step == '|' ? ActivityKind::synchronisation : ActivityKind::kernel, index});
    }
    ++trace.operations[index].usage.count;
    trace.timeline.push_back({index, call, clock, 1000});
    clock += step == '|' ? 0 : 1000;
  }
  return trace;
}

std::string times(int count, const std::string& steps) {
  std::string all;
  while (count-- > 0) all += steps;
  return all;
}

std::string iteration_in(const std::string& steps, std::optional<double> microseconds) {
  const auto found = trace::find_iteration(trace_of(steps),
                                           microseconds ? std::optional(*microseconds * 1000) : std::nullopt);
  if (!found) return "none";
  std::string counts;
  for (const auto& [key, usage] : found->unit) counts += times(int(usage.count * found->units), key.second);
  return counts;
}

TEST(Iteration, LeavesOutSetUpAndWhatFollows) {
  EXPECT_EQ(iteration_in("SSSSS|" + times(9, "AB|") + "C|", 2), "AB|");
  EXPECT_EQ(iteration_in("S|" + times(9, "AAAA|") + "C|AAAA", 4), "AAAA|");
  EXPECT_EQ(iteration_in("SAB|C", 2), "none");
  EXPECT_EQ(iteration_in("", 2), "none");
}

TEST(Iteration, IsWhatTheEventsTimed) {
  EXPECT_EQ(iteration_in(times(50, "A") + "[FAFAFA]" + times(5, "F[AB]") + "|", {}), "AB");
  EXPECT_EQ(iteration_in("A|H[A]||", 1), "A");
}

TEST(Iteration, IsNotWhatAnAutotunerTried) {
  EXPECT_EQ(iteration_in(times(90, "F[X]") + times(5, "F[A]"), 1), "A");
  EXPECT_EQ(iteration_in(times(90, "F[X]") + times(5, "A|"), 1), "A|");
}

TEST(Iteration, IsOneCallOfASampleThatHoldsSeveral) {
  EXPECT_EQ(iteration_in(times(3, "H[" + times(16, "AB") + "]|"), 2), "AB");
  EXPECT_EQ(iteration_in(times(3, "H[" + times(8, "AA") + "]|"), 2), "AA");
  EXPECT_EQ(iteration_in(times(4, times(10, "A|") + "||"), 1), "A|");
  EXPECT_EQ(iteration_in(times(3, "H[AAAAB]|"), 4.9), "AAAAB");
}

TEST(Iteration, TakesItsLengthFromTheBenchmarkWhereNothingMarksIt) {
  EXPECT_EQ(iteration_in(times(30, "AAA"), 3), "AAA");
  EXPECT_EQ(iteration_in(times(30, "___AAA"), 6), "AAA");
}

/// Each side's steps, and the µs that its timer reported.
Work work_in(const std::string& previous, double before, const std::string& current, double after) {
  const Sides<trace::Trace> traces{trace_of(previous), trace_of(current)};
  return trace::compare_work({{&traces.previous, 1000 * before}, {&traces.current, 1000 * after}}, true);
}

TEST(Work, IsGoneOnlyIfThePreviousSideRepeatedWhatIsNowDoneOnce) {
  EXPECT_EQ(work_in("SAAAAA", 1, "SA", 0.1), Work::gone);
  EXPECT_EQ(work_in("AAAAA", 40, "", 0.1), Work::gone);
  // One long iteration on each side.
  EXPECT_EQ(work_in(times(100, "A"), 100, times(60, "A"), 60), Work::same);
}

TEST(Work, DoesNotDependOnAPauseThatOnlyTheTimerSaw) {
  for (const double before : {1.0, 1.6, 2.0, 5.0, 400.0}) {
    for (const double after : {1.0, 1.6, 2.0, 5.0, 400.0})
      EXPECT_EQ(work_in("AAAAA", before, "AAAAA", after), Work::same) << before << ' ' << after;
  }
  const std::string calls = times(5, "[" + times(99, "A") + "B]");
  EXPECT_EQ(work_in(calls, 100, calls, 6), Work::escapes_timer);
  const std::string loop = times(5, times(20, "AB") + "C");
  EXPECT_EQ(work_in(loop, 80, loop, 62), Work::same);
}

TEST(Work, DiffersIfAnIterationLaunchesTheSameKernelMoreOften) {
  const auto samples = [](int launches) { return times(5, "H[" + times(launches, "A") + "]|"); };
  EXPECT_EQ(work_in(samples(1), 1, samples(2), 2), Work::different);
  EXPECT_EQ(work_in(samples(3), 30, samples(1), 12), Work::different);
  // A harness that puts several iterations into a sample.
  EXPECT_EQ(work_in(samples(24), 1, samples(24), 3), Work::different);
  EXPECT_EQ(work_in(samples(24), 1, samples(48), 1), Work::same);
  EXPECT_EQ(work_in(samples(80), 20, samples(80), 21), Work::same);
  EXPECT_EQ(work_in(times(5, "[AABB]"), 2, times(5, "[AAAABBBB]"), 2), Work::same);
}

TEST(Attribution, AnotherKernelInTheSamePlaceIsOneActivity) {
  const Sides<trace::Trace> traces{trace_of(times(5, "AX|")), trace_of(times(7, "AYY|"))};
  const Row row{.verdict = Verdict::regressed, .value = {2000, 3000}, .ratio = 1.5};
  const Explanation found = trace::attribute_change(row, {{&traces.previous, 2000}, {&traces.current, 3000}});
  ASSERT_EQ(found.cause, Cause::launches);
  EXPECT_EQ(found.culprit()->previous_name + found.culprit()->name, "XY");
  EXPECT_EQ(found.share, 1);
}

TEST(Attribution, ASmallPartIsNoCause) {
  Sides<trace::Trace> traces{trace_of(times(5, "A|")), trace_of(times(5, "A_|"))};
  for (trace::Event& event : traces.current.timeline) event.duration = 1300;
  const Row row{.verdict = Verdict::regressed, .value = {1000, 2000}, .ratio = 2};
  const Explanation found = trace::attribute_change(row, {{&traces.previous, 1000}, {&traces.current, 2000}});
  EXPECT_EQ(found.cause, Cause::unexplained);
  EXPECT_THAT(found.text, testing::HasSubstr("only 30%"));
}

TEST(Trace, IndicesAndOrderAreChecked) {
  const auto with_timeline = [](const std::string& timeline) {
    return trace::read_trace(
        R"({"schema": "benchgate.tracer/1", "names": ["k"], "timed_spans": [], "operations": [
        {"kind": "kernel", "name": 0, "count": 2, "time_ns": 4, "bytes": 0, "launch": [1,1,1,1,1,1,8,0,0]}],
        "timeline": )" +
        timeline + "}");
  };
  EXPECT_EQ(with_timeline("[[0,1,0,2],[0,2,2,2]]").timeline.size(), 2);
  for (const char* damaged : {"[[1,1,0,2]]", "[[-1,1,0,2]]", "[[0,2,0,2],[0,1,2,2]]", "[[0,1]]", "7", "["})
    EXPECT_THROW(with_timeline(damaged), InputError) << damaged;
}

TEST(Counters, TheLaunchesOfTheSetUpAreSkipped) {
  trace::Trace trace = trace_of("KKXK" + times(5, "K|"));
  trace.symbols = trace.names;
  // The first has another grid, and the second a smaller input.
  trace.operations.push_back(
      {ActivityKind::kernel, 0, {.count = 1, .launch = LaunchShape{.grid = {1, 1, 1}}}});
  --trace.operations[0].usage.count;
  trace.timeline[0].operation = trace.operations.size() - 1;
  trace.timeline[1].duration = 10;
  const trace::LaunchChoice launch = trace::choose_launch(trace, {.name = "K"}, Side::current).value();
  EXPECT_THAT(trace::counting_script("ncu", launch, false, "out", "a"),
              testing::HasSubstr(" K --launch-skip 2 "));
}

TEST(Counters, ThoseThatChangedMostComeFirst) {
  const auto file = [](const std::string& values) {
    return "==PROF== Connected to process 7\n"
           R"csv("ID","Kernel Name","Block Size","dram__bytes_read.sum","l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",)csv"
           "\"sm__warps_active.avg.pct_of_peak_sustained_active\"\n"
           R"csv("","","","byte","","%")csv"
           "\n"
           R"csv("0","k(float *, int)","(32, 8, 1)",)csv" +
           values + '\n';
  };
  const auto counters = trace::changed_counters(
      {file(R"("268,457,472","0","93.89")"), file(R"("268457999","65011712","60.5")")});
  ASSERT_EQ(counters.size(), 2);
  EXPECT_EQ(counters[0].name, "Bank conflicts");
  EXPECT_EQ(counters[1].value, (Sides<double>{93.89, 60.5}));
  EXPECT_TRUE(trace::changed_counters({"==ERROR== ERR_NVGPUCTRPERM\n", file(R"("1","2","3")")}).empty());
  EXPECT_THAT(trace::counting_script("ncu", {"k"}, false, "out", "a"),
              testing::HasSubstr(" --clock-control none "));
}

TEST(Counters, DramTrafficHasOtherNamesOnSomeChipsAndNoneOnOthers) {
  const ShellWords words = split_programs(trace::counting_script("ncu", {"k"}, false, "out", "a")).front();
  const auto wanted = split(std::next(std::ranges::find(words, "--metrics", &ShellWord::text))->text, ',');
  EXPECT_THAT(wanted, testing::Not(testing::Contains(testing::StartsWith("dram"))));
  ASSERT_THAT(wanted.back(), testing::StartsWith("regex:"));
  for (const char* id : {"dram__bytes_read.sum", "dram__bytes_op_read.sum", "dram__bytes_op_write.sum",
                         "smsp__inst_executed.sum"})
    EXPECT_THAT(id, testing::ContainsRegex(wanted.back().substr(6)));

  const std::string heading = "\"ID\",\"dram__bytes_op_read.sum\"\n\"\",\"byte\"\n";
  const auto counters = trace::changed_counters({heading + "0,1000000", heading + "0,9000000"});
  ASSERT_EQ(counters.size(), 1);
  EXPECT_EQ(counters[0].name, "DRAM reads");
  EXPECT_EQ(counters[0].value, (Sides<double>{1e6, 9e6}));
}

}  // namespace
}  // namespace benchgate::test
