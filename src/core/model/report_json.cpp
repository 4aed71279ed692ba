#include "core/model/report_json.hpp"

#include <nlohmann/json.hpp>

#include "core/model/code_diff_json.hpp"
#include "core/model/explanation_json.hpp"
#include "core/model/json_fields.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view report_schema = "benchgate.report/1";

template <typename Enum>
OrderedJson name_or_null(std::optional<Enum> value) {
  return value ? OrderedJson(name_of(*value)) : OrderedJson();
}

OrderedJson revision_fields(const Revision& revision) {
  OrderedJson fields{
      {"commit", text_or_null(revision.commit)}, {"label", revision.label}, {"modified", revision.modified}};
  if (!revision.setting.empty()) fields["setting"] = revision.setting;
  return fields;
}

Revision read_revision(const Json& object) {
  return {text_member(object, "commit"), text_member(object, "label"), member(object, "modified") == true,
          text_member(object, "setting")};
}

OrderedJson summary_fields(const Report& report) {
  const Summary summary = summarise(report);
  OrderedJson fields{{"benchmarks", report.rows.size()}};
  for (std::size_t i = 0; i < summary.counts.size(); ++i) {
    fields[std::string(names_of(Verdict{})[i])] = summary.counts[i];
  }
  fields["geometric_mean"] = number_or_null(summary.geometric_mean);
  fields["rounds"] = summary.rounds;
  return fields;
}

OrderedJson gpu_round_fields(const GpuRound& round) {
  OrderedJson fields{{"suite", round.suite},
                     {"kept", round.kept},
                     {"competing_work", round.competing_work},
                     {"other_processes", round.other_processes},
                     {"rest_utilization_percent", round.rest_utilization}};
  for (const Side side : both_sides) {
    OrderedJson& own = fields[std::string(name_of(side))];
    if (!round.state[side]) continue;
    const GpuState& state = *round.state[side];
    own = {{"sm_clock_mhz", state.sm_clock},
           {"memory_clock_mhz", state.memory_clock},
           {"temperature_celsius", state.temperature},
           {"throttle_reasons", OrderedJson::array()}};
    for (const Throttle reason : state.throttles) own["throttle_reasons"].push_back(name_of(reason));
  }
  return fields;
}

GpuRound read_gpu_round(const Json& object) {
  GpuRound round{.suite = text_member(object, "suite"),
                 .kept = member(object, "kept") == true,
                 .competing_work = member(object, "competing_work") == true,
                 .other_processes = object.value("other_processes", std::vector<unsigned>{}),
                 .rest_utilization = object.value("rest_utilization_percent", 0U)};
  for (const Side side : both_sides) {
    const Json& own = member(object, std::string(name_of(side)).c_str());
    if (!own.is_object()) continue;
    GpuState state{own.value("sm_clock_mhz", 0U), own.value("memory_clock_mhz", 0U),
                   own.value("temperature_celsius", 0U)};
    for (const Json& name : member(own, "throttle_reasons")) {
      if (const auto reason = enum_named<Throttle>(name.get<std::string>())) state.throttles.insert(*reason);
    }
    round.state[side] = state;
  }
  return round;
}

OrderedJson argument_fields(const RunArguments& arguments) {
  return {{"suites", arguments.suites},
          {"filters", arguments.filters},
          {"config", text_or_null(arguments.config)},
          {"threshold", number_or_null(arguments.threshold)},
          {"budget_seconds", number_or_null(arguments.budget_seconds)},
          {"max_rounds", arguments.max_rounds ? OrderedJson(*arguments.max_rounds) : OrderedJson()},
          {"folder", text_or_null(arguments.folder)}};
}

RunArguments read_arguments(const Json& object) {
  const Json& rounds = member(object, "max_rounds");
  return {object.value("suites", std::vector<std::string>{}),
          object.value("filters", std::vector<std::string>{}),
          text_member(object, "config"),
          number_member(object, "threshold"),
          number_member(object, "budget_seconds"),
          rounds.is_number_integer() ? std::optional(rounds.get<int>()) : std::nullopt,
          text_member(object, "folder")};
}

Report read_all_but_rows(const Json& document) {
  require_schema(document, report_schema);
  Report report{
      .verdict = enum_member<ReportVerdict>(document, "verdict"),
      .passed = member(document, "passed") == true,
      .testbed = read_testbed(member(document, "testbed")),
      .revision = {read_revision(member(document, "previous")), read_revision(member(document, "current"))}};
  report.interrupted = member(document, "interrupted") == true;
  report.previous_libraries = read_libraries(member(document, "previous_libraries"));
  for (const Json& kernel : member(document, "changed_kernels"))
    report.changed_kernels.push_back({text_member(kernel, "name"), member(kernel, "benchmarked") == true});
  report.checked = document.value("checked", std::vector<std::string>{});
  report.expectation = enum_named<Expectation>(text_member(document, "expect_faster"));
  for (const Json& one : member(document, "arguments")) report.arguments.push_back(read_arguments(one));
  if (document.contains("fail_on")) report.fail_on.clear();
  for (const Json& word : member(document, "fail_on")) {
    if (const auto verdict = enum_named<ReportVerdict>(word.get<std::string>()))
      report.fail_on.push_back(*verdict);
  }
  if (const Json& shard = member(document, "shard"); !shard.is_null()) {
    report.shard = {shard.at("index"), shard.at("count"), shard.value("suites", std::vector<std::string>{}),
                    shard.value("planned", std::vector<std::string>{})};
  }
  if (const Json& acceptance = member(document, "acceptance"); acceptance.is_object())
    report.acceptance = {text_member(acceptance, "by"), text_member(acceptance, "reason"),
                         member(acceptance, "unseen") == true};
  for (const Json& note : member(document, "notes")) report.notes.push_back(note.get<std::string>());
  for (const Json& problem : member(document, "problems")) {
    report.problems.push_back({text_member(problem, "suite"), enum_named<Side>(text_member(problem, "side")),
                               enum_member<Step>(problem, "step"), text_member(problem, "message"),
                               text_member(problem, "log")});
  }
  for (const Json& rename : member(document, "suggested_renames")) {
    report.suggested_renames.push_back({text_member(rename, "from"), text_member(rename, "to")});
  }
  for (const Json& diff : member(document, "machine_code"))
    report.machine_code.push_back(read_code_diff(diff));
  for (const Json& round : member(document, "gpu_rounds")) report.gpu_rounds.push_back(read_gpu_round(round));
  for (const auto& [suite, harness] : member(document, "harnesses").items()) {
    report.methods.push_back({suite, enum_named<Tool>(text_member(harness, "tool")),
                              enum_member<Sampling>(member(document, "sampling"), suite.c_str()),
                              harness.value("flags", std::vector<std::string>{})});
    if (const Json& window = member(harness, "window_seconds"); window.is_number())
      report.methods.back().window = window.get<double>();
  }
  if (!member(document, "benchmarks").is_array() || !document["benchmarks"].empty())
    throw InputError("benchmarks must be a list of objects");
  return report;
}

}  // namespace

OrderedJson row_fields(const Row& row) {
  OrderedJson fields = id_fields(row.id);
  fields["verdict"] = name_of(row.verdict);
  fields["basis"] = name_of(row.basis);
  add_metric(fields, row.metric);
  fields["previous"] = number_or_null(row.value.previous);
  fields["current"] = number_or_null(row.value.current);
  fields["ratio"] = number_or_null(row.ratio);
  fields["interval"] = row.interval ? OrderedJson{row.interval->low, row.interval->high} : OrderedJson();
  if (row.interval) fields["confidence"] = row.interval->confidence;
  if (row.interval && row.is_undecided()) fields["could_hide"] = row.interval->reach();
  fields["threshold"] = row.threshold;
  fields["gated"] = row.gated;
  if (!row.previous_name.empty()) fields["previous_name"] = row.previous_name;
  if (!row.previous_commit.empty()) fields["previous_commit"] = row.previous_commit;
  if (row.same_identity) fields["same_identity"] = true;
  if (row.definition_changed) fields["definition_changed"] = true;
  if (row.is_detail) fields["detail"] = true;
  if (row.looks_changed) fields["unconfirmed"] = true;
  if (row.unresolved) fields["unresolved"] = true;
  if (row.suspected) fields["suspected"] = true;
  if (row.reason != Reason::none) fields["reason"] = name_of(row.reason);
  if (!row.note.empty()) fields["note"] = row.note;
  for (const Side side : both_sides) {
    const std::string key(name_of(side));
    fields["status"][key] = name_or_null(row.status[side]);
    fields["samples"][key] = row.samples[side];
    if (row.noise[side]) fields["noise"][key] = *row.noise[side];
  }
  if (const auto& outputs = row.outputs) {
    fields["outputs"] = name_of(outputs->state);
    if (outputs->largest_error) fields["outputs_error"] = *outputs->largest_error;
    if (!outputs->note.empty()) fields["outputs_note"] = outputs->note;
  }
  add_axes(fields, row.axes);
  if (row.explanation) fields["explanation"] = explanation_fields(*row.explanation);
  return fields;
}

Row read_row(const Json& object) {
  Row row{.id = read_id(object),
          .previous_name = text_member(object, "previous_name"),
          .previous_commit = text_member(object, "previous_commit"),
          .verdict = enum_member<Verdict>(object, "verdict"),
          .basis = enum_member<Basis>(object, "basis"),
          .metric = read_metric(object),
          .ratio = number_member(object, "ratio"),
          .threshold = number_member(object, "threshold").value_or(0),
          .gated = member(object, "gated") != false,
          .reason = enum_named<Reason>(text_member(object, "reason")).value_or(Reason::none),
          .note = text_member(object, "note"),
          .looks_changed = member(object, "unconfirmed") == true,
          .unresolved = member(object, "unresolved") == true,
          .suspected = member(object, "suspected") == true,
          .same_identity = member(object, "same_identity") == true,
          .definition_changed = member(object, "definition_changed") == true,
          .is_detail = member(object, "detail") == true};
  if (const auto bounds = read_numbers(member(object, "interval")); bounds.size() == 2) {
    row.interval = {bounds[0], bounds[1], number_member(object, "confidence").value_or(0)};
  }
  for (const Side side : both_sides) {
    const std::string key(name_of(side));
    row.value[side] = number_member(object, key.c_str());
    row.status[side] = enum_named<Status>(text_member(member(object, "status"), key.c_str()));
    row.samples[side] = read_numbers(member(member(object, "samples"), key.c_str()));
    row.noise[side] = number_member(member(object, "noise"), key.c_str());
  }
  for (const auto& [axis, value] : member(object, "axes").items())
    row.axes.emplace_back(axis, value.get<std::string>());
  row.axes = in_order_of(row.id.name, row.axes);
  if (const auto state = enum_named<OutputState>(text_member(object, "outputs"))) {
    row.outputs = std::make_shared<Outputs>(
        Outputs{*state, number_member(object, "outputs_error"), text_member(object, "outputs_note")});
  }
  if (object.contains("explanation"))
    row.explanation = std::make_shared<Explanation>(read_explanation(object["explanation"]));
  return row;
}

std::string report_to_json(const Report& report) {
  OrderedJson document{{"schema", report_schema},
                       {"verdict", name_of(report.verdict)},
                       {"passed", report.passed},
                       {"testbed", testbed_fields(report.testbed)},
                       {"previous", revision_fields(report.revision.previous)},
                       {"current", revision_fields(report.revision.current)},
                       {"summary", summary_fields(report)},
                       {"notes", report.notes},
                       {"problems", OrderedJson::array()},
                       {"suggested_renames", OrderedJson::array()}};
  OrderedJson& fail_on = document["fail_on"] = OrderedJson::array();
  for (const ReportVerdict verdict : report.fail_on) fail_on.push_back(name_of(verdict));
  if (!report.previous_libraries.empty()) document["previous_libraries"] = report.previous_libraries;
  for (const auto& [name, is_run] : report.changed_kernels)
    document["changed_kernels"].push_back({{"name", name}, {"benchmarked", is_run}});
  if (report.interrupted) document["interrupted"] = true;
  if (!report.checked.empty()) document["checked"] = report.checked;
  if (report.expectation) document["expect_faster"] = name_of(*report.expectation);
  if (report.expectation && has_unchecked_gain(report)) document["unchecked"] = true;
  for (const RunArguments& one : report.arguments) document["arguments"].push_back(argument_fields(one));
  if (report.shard.count > 1)
    document["shard"] = {{"index", report.shard.index},
                         {"count", report.shard.count},
                         {"suites", report.shard.suites},
                         {"planned", report.shard.planned}};
  if (const auto& acceptance = report.acceptance)
    document["acceptance"] = {{"by", text_or_null(acceptance->by)},
                              {"reason", acceptance->reason},
                              {"unseen", acceptance->is_unseen}};
  for (const Problem& problem : report.problems) {
    document["problems"].push_back({{"suite", problem.suite},
                                    {"side", name_or_null(problem.side)},
                                    {"step", name_of(problem.step)},
                                    {"message", problem.message},
                                    {"log", problem.log}});
  }
  for (const Rename& rename : report.suggested_renames) {
    document["suggested_renames"].push_back({{"from", rename.from}, {"to", rename.to}});
  }
  for (const CodeDiff& diff : report.machine_code) document["machine_code"].push_back(code_diff_fields(diff));
  for (const GpuRound& round : report.gpu_rounds) document["gpu_rounds"].push_back(gpu_round_fields(round));
  for (const auto& [suite, harness, sampling, flags, window] : report.methods) {
    document["sampling"][suite] = name_of(sampling);
    document["harnesses"][suite] = {{"tool", name_or_null(harness)}, {"flags", flags}};
    if (window) document["harnesses"][suite]["window_seconds"] = *window;
  }
  return dump_json(document, "benchmarks", report.rows.size(),
                   [&](std::size_t i) { return row_fields(report.rows[i]); });
}

Report report_from_json(std::string_view text, const JsonLimits& bounds) {
  try {
    Json document;
    return read_report_within(text, nullptr, document, bounds);
  } catch (const Json::exception& error) {
    throw InputError("not a valid report: " + printable(error.what()));
  }
}

Report read_report_within(std::string_view text, const char* key, Json& document, const JsonLimits& bounds) {
  std::vector<Row> rows;
  std::exception_ptr bad_row;
  const auto take_row = [&](const Json& object) {
    if (rows.size() == 2 * limits::benchmarks) throw InputError("it has too many benchmarks");
    try {
      if (!bad_row) rows.push_back(read_row(object));
    } catch (const std::exception&) {
      // That it is another kind of document would be the better complaint.
      bad_row = std::current_exception();
    }
  };
  document = parse_json(text, {"benchmarks", key == nullptr ? 1 : 2, take_row}, bounds);
  Report report = read_all_but_rows(key == nullptr ? document : document.at(key));
  if (bad_row) std::rethrow_exception(bad_row);
  report.rows = std::move(rows);
  return report;
}

}  // namespace benchgate
