#include "reporting/render/worded_report.hpp"

#include <nlohmann/json.hpp>

#include "core/model/json_fields.hpp"
#include "reporting/render/code_wording.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/render/report_wording.hpp"
#include "reporting/render/survey_wording.hpp"
#include "reporting/render/sweeps.hpp"
#include "reporting/render/two_times.hpp"
#include "reporting/render/why_wording.hpp"

namespace benchgate {

std::string with_wording(std::string json, const Report& report) {
  // As in the comment, a benchmark whose time on the GPU is decided does not count as undecided.
  const std::optional<Report> joined = with_one_row_each(report);
  const Report& shown = joined ? *joined : report;
  const Tone tone = report_tone(shown);
  OrderedJson wording{
      {"headline", headline(shown)},
      {"tone", tone == Tone::bad       ? "bad"
               : tone == Tone::caution ? "caution"
                                       : "good"},
      {"previous", revision_name(report.revision.previous)},
      {"current", revision_name(report.revision.current)},
      {"context", context_phrases(report)},
      {"acceptance", text_or_null(acceptance_sentence(report))},
      {"undecided", text_or_null(undecided_phrase(shown))},
      {"machine_code", text_or_null(has_gpu_code(report) ? code_paragraph(report, Prose::plain) : "")},
      {"renames", text_or_null(rename_advice(report))},
      {"differences", unmeasured_differences(report, Prose::plain)},
      {"sweeps", OrderedJson::array()},
      {"problems", OrderedJson::array()},
      {"causes", OrderedJson::array()}};
  for (const WhyParagraph& cause : why_section(report, Prose::plain).paragraphs) {
    wording["causes"].push_back(id_fields(cause.id));
    wording["causes"].back()["others"] = cause.others;
  }
  for (const SweepSummary& sweep : summarise_sweeps(report)) wording["sweeps"].push_back(sweep.sentence);
  for (const Problem& problem : report.problems) wording["problems"].push_back(problem_title(problem));
  // Spliced in, because a report can be too large to hold as a tree.
  json.insert(json.find('{') + 1, "\n  \"wording\": " + dump_compact(wording) + ',');
  return json;
}

}  // namespace benchgate
