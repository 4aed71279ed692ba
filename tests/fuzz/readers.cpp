// $FUZZ_TARGET names the reader: a tool, "any" to let the content decide, "data.js", or "report".
// Input may be refused with an InputError. Whatever is accepted must survive the rest of the way.

#include <cstdint>
#include <cstdlib>

#include "formats/data_js.hpp"
#include "formats/results.hpp"
#include "judge/merge.hpp"
#include "judge/recorded.hpp"
#include "model/error.hpp"
#include "model/report_checks.hpp"
#include "model/report_json.hpp"
#include "render/render.hpp"

namespace benchgate {
namespace {

void use_results(const ResultSet& results) {
  History history{.commits = {"previous"}};
  for (const Result& result : results.benchmarks)
    history.series.push_back({result.id, result.unit, result.better, {1000}});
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

void read_input(const std::string& target, const std::string& bytes) {
  if (target == "report") return publish_input(bytes);
  ActionData data;
  ResultSet results;
  try {
    if (target == "data.js") {
      data = read_data_js(bytes, "input");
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
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("FUZZ_TARGET");
  benchgate::read_input(target != nullptr ? target : "any", {reinterpret_cast<const char*>(data), size});
  return 0;
}
