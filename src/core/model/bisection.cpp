#include "core/model/bisection.hpp"

#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"
#include "core/model/report_json.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::string_view bisect_schema = "benchgate.bisect/1";

}  // namespace

std::string Bisection::step_name(const std::string& id) const {
  return variable.empty() ? short_commit(id) : abbreviate(printable(variable + '=' + id), 200);
}

std::string bisection_to_json(const Bisection& bisection) {
  const bool found = bisection.outcome == BisectOutcome::found;
  OrderedJson document{
      {"schema", bisect_schema},
      {"outcome", bisection.outcome ? OrderedJson(name_of(*bisection.outcome)) : OrderedJson()},
      {"good", bisection.ends.previous},
      {"bad", bisection.ends.current},
      {"culprit", found ? OrderedJson(bisection.candidates.front().id) : OrderedJson()},
      {"candidates", OrderedJson::array()},
      {"benchmarks", OrderedJson::array()},
      {"steps", OrderedJson::array()},
      {"notes", bisection.notes}};
  if (!bisection.variable.empty()) document["variable"] = bisection.variable;
  for (const Commit& commit : bisection.candidates)
    document["candidates"].push_back({{"commit", commit.id}, {"subject", commit.subject}});
  for (const Suspect& suspect : bisection.suspects) {
    OrderedJson& fields = document["benchmarks"].emplace_back(id_fields(suspect.id));
    fields["ratio"] = number_or_null(suspect.ratio);
    if (!suspect.previous_name.empty()) fields["previous_name"] = suspect.previous_name;
  }
  for (const Probe& probe : bisection.probes) {
    document["steps"].push_back({{"commit", probe.commit},
                                 {"subject", probe.subject},
                                 {"result", name_of(probe.speed)},
                                 {"ratio", number_or_null(probe.ratio)},
                                 {"note", text_or_null(probe.note)}});
  }
  document["report"] =
      bisection.report ? parse_ordered_json(report_to_json(*bisection.report)) : OrderedJson();
  return dump_json(document);
}

Bisection bisection_from_json(std::string_view text) {
  const Json document = parse_json(text);
  require_schema(document, bisect_schema);
  Bisection bisection;
  for (const Json& suspect : member(document, "benchmarks")) {
    bisection.suspects.push_back(
        {read_id(suspect), text_member(suspect, "previous_name"), number_member(suspect, "ratio")});
  }
  for (const Json& step : member(document, "steps")) {
    bisection.probes.push_back({text_member(step, "commit"), text_member(step, "subject"),
                                enum_member<Speed>(step, "result"), number_member(step, "ratio"),
                                text_member(step, "note")});
  }
  return bisection;
}

}  // namespace benchgate
