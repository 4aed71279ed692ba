#include "core/model/bisection.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"
#include "core/model/report_json.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

OrderedJson suspect_fields(const std::vector<Row>& rows) {
  OrderedJson list = OrderedJson::array();
  for (const Row& row : rows) {
    OrderedJson& fields = list.emplace_back(id_fields(row.id));
    fields["ratio"] = number_or_null(row.newly_fails() ? std::nullopt : row.ratio);
    if (!row.previous_name.empty()) fields["previous_name"] = row.previous_name;
  }
  return list;
}

OrderedJson finding_fields(const BisectFinding& finding) {
  OrderedJson candidates = OrderedJson::array();
  for (const Commit& commit : finding.candidates)
    candidates.push_back({{"commit", commit.id}, {"subject", commit.subject}});
  const bool is_found = finding.ending == BisectEnding::culprit;
  return {{"culprit", is_found ? OrderedJson(finding.candidates.front().id) : OrderedJson()},
          {"candidates", candidates},
          {"benchmarks", suspect_fields(finding.rows)},
          {"notes", finding.notes},
          {"report", parse_ordered_json(report_to_json(finding.report))}};
}

}  // namespace

BisectOutcome Bisection::outcome() const {
  if (!findings.empty())
    return findings.front().ending == BisectEnding::culprit ? BisectOutcome::found : BisectOutcome::range;
  const bool failed = report.verdict == ReportVerdict::error ||
                      report.verdict == ReportVerdict::unconfirmed || !report.problems.empty() ||
                      std::ranges::none_of(report.rows, [](const Row& row) {
                        return row.value.previous && row.value.current;
                      });
  return failed ? BisectOutcome::error : BisectOutcome::not_slower;
}

std::string ending_note(BisectEnding ending, std::string_view noun) {
  switch (ending) {
    case BisectEnding::range:
      return fmt::format("The other {}s in the range could not be built, run or decided.", noun);
    case BisectEnding::creep:
      return "It built up in small steps, none of which passes the threshold.";
    case BisectEnding::not_reproduced:
      return "It may have been noise.";
    case BisectEnding::unmeasured:
      return "The bisect's last step could not be built or run.";
    case BisectEnding::culprit:
      break;
  }
  return "";
}

std::string Bisection::step_name(const std::string& id) const {
  return variable.empty() ? short_commit(id) : abbreviate(printable(variable + '=' + id), 200);
}

std::string bisection_to_json(const Bisection& bisection) {
  OrderedJson document{{"schema", "benchgate.bisect/1"},
                       {"outcome", name_of(bisection.outcome())},
                       {"good", bisection.ends.previous},
                       {"bad", bisection.ends.current}};
  if (!bisection.variable.empty()) document["variable"] = bisection.variable;
  // The top level describes the first finding, or else the comparison of the two ends.
  BisectFinding first = bisection.findings.empty() ? BisectFinding{.ending = BisectEnding::not_reproduced,
                                                                   .report = bisection.report}
                                                   : bisection.findings.front();
  first.rows = bisection.suspects;
  first.notes.insert(first.notes.begin(), bisection.notes.begin(), bisection.notes.end());
  document.update(finding_fields(first));
  document.update({{"steps", OrderedJson::array()}, {"findings", OrderedJson::array()}});
  for (const Probe& probe : bisection.probes) {
    document["steps"].push_back({{"commit", probe.commit},
                                 {"subject", probe.subject},
                                 {"against", probe.against},
                                 {"result", name_of(probe.speed)},
                                 {"ratio", number_or_null(probe.ratio)},
                                 {"note", text_or_null(probe.note)}});
  }
  for (const BisectFinding& finding : bisection.findings)
    document["findings"].push_back(finding_fields(finding));
  return dump_json(document);
}

}  // namespace benchgate
