#include <set>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "reporting/render/code_wording.hpp"
#include "reporting/render/commands.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/render/outputs_wording.hpp"
#include "reporting/render/report_formats.hpp"
#include "reporting/render/report_wording.hpp"
#include "reporting/render/row_table.hpp"
#include "reporting/render/survey_wording.hpp"
#include "reporting/render/sweeps.hpp"
#include "reporting/render/two_times.hpp"
#include "reporting/render/why_wording.hpp"

namespace benchgate {
namespace {

constexpr std::size_t screenful = 30;

std::string indented(const std::string& lines) {
  std::string text;
  for (const std::string& line : split(lines, '\n'))
    text += (line.empty() ? "" : "    ") + printable(line) + '\n';
  return text;
}

}  // namespace

std::string terminal_report(const Report& report, const RenderOptions& options) {
  if (const auto shown = with_one_row_each(report)) return terminal_report(*shown, options);
  const TerminalStyle& style = options.style;
  std::vector<std::string> context = context_phrases(report);
  context.insert(context.begin(),
                 fmt::format("Current {}, previous {}", revision_name(report.revision.current),
                             revision_name(report.revision.previous)));
  std::string text = style.paint(report_tone(report),
                                 style.paint(Tone::strong, style.wrap("benchgate: " + headline(report))));
  text += '\n' + style.wrap(fmt::format("{}", fmt::join(context, " · "))) + '\n';

  if (report.acceptance) text += style.wrap(acceptance_sentence(report)) + '\n';
  for (const Problem& problem : report.problems) {
    text += '\n' + style.paint(Tone::bad, style.wrap(problem_title(problem))) + '\n' + indented(problem.log);
  }

  std::set<const Row*> summarised;
  for (const SweepSummary& sweep : summarise_sweeps(report)) {
    summarised.insert(sweep.covered.begin(), sweep.covered.end());
    text += '\n' + style.wrap(sweep.sentence) + '\n';
  }

  const bool all_rows = options.all_rows || report.rows.size() <= screenful;
  const Table table =
      row_table(report, [&](const Row& row) { return all_rows || needs_own_line(row, summarised); });
  if (!table.rows.empty()) text += '\n' + terminal_table(table, style);

  const WhySection section = why_section(report, Prose::plain);
  for (const auto& [rows, why, command, id, others] : section.paragraphs) {
    text += '\n' + style.wrap(fmt::format("Why{}: {}", rows.empty() ? "" : " (" + rows + ')', why)) + '\n';
    if (!command.empty()) text += "For its hardware counters, run:\n" + indented(command);
  }
  if (!section.remark.empty()) text += '\n' + style.wrap(section.remark) + '\n';

  if (const Table kernels = kernel_table(report.machine_code, false);
      options.all_rows && !kernels.rows.empty())
    text += '\n' + terminal_table(kernels, style);

  std::vector<std::string> remarks = report.notes;
  if (has_gpu_code(report)) remarks.insert(remarks.begin(), code_paragraph(report, Prose::plain));
  for (const std::string& sentence : unmeasured_differences(report, Prose::plain))
    remarks.insert(remarks.begin(), sentence);
  if (const std::string outputs = outputs_sentence(report); !outputs.empty())
    remarks.insert(remarks.begin(), outputs);
  if (!report.rows.empty()) remarks.push_back(summary_sentence(report));
  if (const std::string undecided = undecided_phrase(report); !undecided.empty())
    remarks.push_back(undecided + '.');
  if (table.rows.size() < report.rows.size()) remarks.emplace_back("Add --all to list every benchmark.");
  if (!remarks.empty()) text += '\n';
  for (const std::string& remark : remarks) text += style.wrap(remark) + '\n';
  for (const std::string& sentence : evidence_sentences(report))
    text += style.paint(Tone::quiet, style.wrap(sentence)) + '\n';

  if (const std::string command = options.suggest_bisect ? bisect_command(report) : ""; !command.empty())
    text += fmt::format("\n{}\n\n{}", style.wrap(bisect_advice), indented(command));
  if (!report.suggested_renames.empty()) {
    text +=
        '\n' + style.wrap("If benchmarks were renamed, add this to benchgate.toml to compare them:") + "\n\n";
    text += indented(rename_advice(report));
  }
  return text;
}

}  // namespace benchgate
