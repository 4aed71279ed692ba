#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/util/text.hpp"
#include "reporting/render/code_wording.hpp"
#include "reporting/render/commands.hpp"
#include "reporting/render/headline.hpp"
#include "reporting/render/markdown_text.hpp"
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

std::string opening(const Report& report, const RenderOptions& options) {
  std::string text = fmt::format("### benchgate: {}\nCurrent {}, previous {}", inert_text(headline(report)),
                                 code_span(revision_name(report.revision.current)),
                                 code_span(revision_name(report.revision.previous)));
  for (const std::string& phrase : context_phrases(report)) text += " · " + inert_text(phrase);
  if (!options.page.empty()) text += fmt::format(" · [full report]({})", options.page);
  if (report.acceptance) text += "\n\n✅ " + inert_text(acceptance_sentence(report));
  return text + '\n';
}

/// Joins as many of the paragraphs as fit, and counts the rest.
std::string paragraphs_within(const std::vector<std::string>& paragraphs, std::size_t most_bytes,
                              std::string_view noun) {
  std::string text;
  for (std::size_t i = 0; i < paragraphs.size(); ++i) {
    if (text.size() + paragraphs[i].size() > most_bytes) {
      return fmt::format("{}\n{} did not fit here.\n", text, counted(paragraphs.size() - i, noun));
    }
    text += '\n' + paragraphs[i];
  }
  return text;
}

std::string problem_section(const Report& report, std::size_t most_bytes) {
  std::vector<std::string> paragraphs;
  paragraphs.reserve(report.problems.size());
  for (const Problem& problem : report.problems) {
    paragraphs.push_back(fmt::format("❌ {}\n{}", inert_text(problem_title(problem)),
                                     problem.log.empty() ? "" : '\n' + code_block(problem.log)));
  }
  return paragraphs_within(paragraphs, most_bytes, "problem");
}

std::string remark_section(const Report& report, std::size_t most_bytes) {
  std::vector<std::string> paragraphs;
  paragraphs.reserve(report.notes.size() + 1);
  for (const std::string& note : report.notes) paragraphs.push_back(inert_text(note) + '\n');
  if (!report.suggested_renames.empty()) {
    paragraphs.push_back("If benchmarks were renamed, add this to `benchgate.toml` to compare them:\n\n" +
                         code_block(rename_advice(report), "toml"));
  }
  return paragraphs_within(paragraphs, most_bytes, "note");
}

/// Why it got slower, as far as the report can tell, and how to find out more.
std::string explanation(const Report& report, const RenderOptions& options) {
  std::string text;
  std::string commands;
  const WhySection section = why_section(report, Prose::markdown);
  for (const auto& [rows, why, command, id, others] : section.paragraphs) {
    text += fmt::format("\n{} {}\n", rows.empty() ? "**Why.**" : "**Why** (" + rows + "):", why);
    if (!command.empty()) commands += command + '\n';
  }
  if (!section.remark.empty()) text += '\n' + section.remark + '\n';
  if (!commands.empty()) text += folded("Read its hardware counters", code_block(commands, "sh"));
  if (const std::string outputs = outputs_sentence(report); !outputs.empty())
    text += '\n' + inert_text(outputs) + '\n';
  for (const std::string& sentence : unmeasured_differences(report, Prose::markdown))
    text += '\n' + sentence + '\n';
  if (code_deserves_mention(report)) text += '\n' + code_paragraph(report, Prose::markdown) + '\n';
  if (const std::string command = options.suggest_bisect ? bisect_command(report) : ""; !command.empty())
    text += fmt::format("\n{}\n\n{}", bisect_advice, code_block(command, "sh"));
  return text;
}

std::string closing(const Report& report, const RenderOptions& options) {
  const auto& [previous, current] = report.revision;
  if (previous.commit.empty() || current.commit.empty() || current.modified || previous.modified ||
      !options.reproducible)
    return {};
  std::string body = code_block(run_commands(report), "sh");
  if (!options.stored_at.empty() && options.page.empty())
    body += fmt::format("\nThe server has the whole report at {}.\n", code_span(options.stored_at));
  if (options.accepting_label.empty()) return folded("Reproduce locally", body);
  return folded(
      "Reproduce locally, or accept this",
      body +
          fmt::format(
              "\nTo accept it, a maintainer adds the label {} to the pull request, and the job runs again.\n",
              code_span(options.accepting_label)));
}

}  // namespace

std::string closing_remarks(const Report& report) {
  return fmt::format("\nbenchgate: {}. {}\n{}{}", inert_text(headline(report)),
                     fmt::join(evidence_sentences(report), " "), problem_section(report, std::string::npos),
                     remark_section(report, std::string::npos));
}

std::string markdown_report(const Report& report, const RenderOptions& options) {
  if (const auto shown = with_one_row_each(report)) return markdown_report(*shown, options);
  std::string text = opening(report, options) + problem_section(report, options.most_bytes / 3);
  const std::string remarks = explanation(report, options) + remark_section(report, options.most_bytes / 8);
  const std::string ending = closing(report, options);
  // What the titles and sentences around the tables can add up to.
  constexpr std::size_t framing_bytes = 4000;
  const std::size_t reserved = remarks.size() + ending.size() + framing_bytes;
  const auto room = [&] { return options.most_bytes - std::min(options.most_bytes, text.size() + reserved); };

  std::set<const Row*> summarised;
  std::vector<std::string> sweeps;
  for (const SweepSummary& sweep : summarise_sweeps(report)) {
    summarised.insert(sweep.covered.begin(), sweep.covered.end());
    sweeps.push_back(inert_text(sweep.sentence) + "\n\n" + markdown_table(sweep.table));
  }
  text += paragraphs_within(sweeps, room() / 2, "sweep");

  const Table urgent = row_table(report, [&](const Row& row) { return needs_own_line(row, summarised); });
  if (!urgent.rows.empty()) text += '\n' + markdown_table(urgent, room());
  text += remarks;

  const Table undecided = row_table(report, is_calmly_undecided);
  if (!undecided.rows.empty())
    text += folded(undecided_phrase(report), markdown_table(undecided, room() / 2));

  if (const Table kernels = kernel_table(report.machine_code, false); !kernels.rows.empty()) {
    constexpr std::size_t most_table_bytes = 16'000;
    text += folded("Kernels that differ", markdown_table(kernels, std::min(room() / 4, most_table_bytes)));
  }

  if (!report.rows.empty()) {
    std::vector<std::string> sentences = evidence_sentences(report);
    sentences.insert(sentences.begin(), summary_sentence(report));
    if (has_gpu_code(report) && !code_deserves_mention(report))
      sentences.push_back(code_paragraph(report, Prose::markdown));
    const Table everything = row_table(report, [](const Row& /*row*/) { return true; });
    text += folded(report.rows.size() == 1 ? "Details" : fmt::format("All {} benchmarks", report.rows.size()),
                   fmt::format("{}\n\n{}", fmt::join(sentences, " "), markdown_table(everything, room())));
  }
  return text + ending;
}

}  // namespace benchgate
