// $FUZZ_TARGET names the reader: a tool, "any" to let the content decide, "data.js", "report" or "tracer".
// With $FUZZ_LIST set, the program only prints those names.
// Input may be refused with an InputError. Whatever is accepted must survive the rest of the way.

#include <cstdint>
#include <cstdlib>

#include <fmt/format.h>

#include "adapters/formats/data_js.hpp"
#include "adapters/formats/results.hpp"
#include "core/model/report_checks.hpp"
#include "core/model/report_json.hpp"
#include "core/util/error.hpp"
#include "measure/trace/attribution.hpp"
#include "measure/trace/counters.hpp"
#include "measure/trace/program_rows.hpp"
#include "reporting/render/render.hpp"
#include "reporting/render/trace_report.hpp"
#include "reporting/render/why_wording.hpp"
#include "verdict/judge/merge.hpp"
#include "verdict/judge/recorded.hpp"

namespace benchgate {
namespace {

void use_results(const ResultSet& results) {
  History history{.commits = {"previous"}};
  for (const Result& result : results.benchmarks)
    history.series.push_back({result.id, result.metric, {1000}});
  Report report;
  judge_recorded(report, results, history, {}, std::nullopt);
  report = report_from_json(report_to_json(report));
  for (const Format format : {Format::markdown, Format::classic, Format::nvbench})
    render_report(report, {.format = format});
}

/// As `benchgate publish` takes a fork's.
void publish_input(const std::string& bytes) {
  Report report;
  try {
    report = report_from_json(bytes);
    check_report(report);
    report = merge_reports({report});
  } catch (const InputError&) {
    return;
  }
  for (std::size_t format = 0; format < names_of(Format{}).size(); ++format)
    render_report(report, {.format = Format(format), .suggest_bisect = true});
}

/// Each line is one side's trace.
void explain_input(std::string_view bytes) {
  const std::size_t end = bytes.find('\n');
  const Sides<std::string> texts{std::string(bytes.substr(0, end)), std::string(bytes.substr(end + 1))};
  trace::changed_counters({std::string(bytes), texts.current});
  Sides<trace::Trace> traces;
  try {
    traces = {trace::read_trace(texts.previous), trace::read_trace(texts.current)};
  } catch (const InputError&) {
    return;
  }
  const Sides<trace::Profile> profiles{trace::whole_profile({&traces.previous, 1}),
                                       trace::whole_profile({&traces.current, 1})};
  render_trace({{"a", "b"}, trace::pair_activities(profiles)}, {});
  use_results(trace::program_rows({&traces.current, 1}));
  for (std::size_t part = 0; part < traces.current.parts.size(); ++part) {
    const trace::Trace own = trace::part_of(traces.current, part);
    trace::compare_work({{&traces.previous, 100}, {&own, 50}}, true);
  }
  Row row{.id = {"", "k"}, .verdict = Verdict::regressed, .value = {100, 200}, .ratio = 2};
  for (Explanation explanation :
       {trace::attribute_change(row, {{&traces.previous, 100}, {&traces.current, 200}}),
        trace::explain_program_row(row, {{&traces.previous, 1}, {&traces.current, 1}})}) {
    word_explanation(explanation, row, {});
    row.explanation = std::make_shared<Explanation>(explanation);
    Report report;
    report.rows = {row};
    render_report(report_from_json(report_to_json(report)), {.format = Format::markdown});
  }
}

void read_input(const std::string& target, const std::string& bytes) {
  if (target == "tracer") return explain_input(bytes);
  if (target == "report") return publish_input(bytes);
  ActionData data;
  ResultSet results;
  try {
    if (target == "data.js") {
      data = read_data_js(bytes, "input");
    } else if (target == "pattern") {
      const char* pattern = R"((?P<name>\w+)?\W+(?P<size>\d+)?\W+(?P<value>\S+) *(?P<unit>[a-zA-Z/]+)?)";
      results = read_results(bytes, "input", {.tool = Tool::pattern, .pattern = pattern, .unit = "ms"});
    } else {
      results = read_results(bytes, "input", {.tool = enum_named<Tool>(target)});
    }
  } catch (const InputError&) {
    return;
  }
  if (target != "data.js") return use_results(results);
  for (const ActionSet& set : read_data_js(write_data_js(data), "output").sets) history_of(set);
}

}  // namespace
}  // namespace benchgate

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own name
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  if (std::getenv("FUZZ_LIST") == nullptr) return 0;
  fmt::print("any data.js report tracer {}\n", fmt::join(names_of(benchgate::Tool{}), " "));
  std::exit(0);
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("FUZZ_TARGET");
  benchgate::read_input(target != nullptr ? target : "any", {reinterpret_cast<const char*>(data), size});
  return 0;
}
