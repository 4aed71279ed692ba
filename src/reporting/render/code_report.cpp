#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/model/code_diff_json.hpp"
#include "core/util/text.hpp"
#include "reporting/render/code_wording.hpp"
#include "reporting/render/document.hpp"
#include "reporting/render/render.hpp"

namespace benchgate {
namespace {

std::string diff_text(const KernelChange& kernel, const TerminalStyle& style) {
  const std::string& previous_name = kernel.previous_name.empty() ? kernel.name : kernel.previous_name;
  std::string text;
  for (const std::string& line :
       split(fmt::format("--- {}\n+++ {} for {}\n{}{}", previous_name, kernel.name, kernel.architecture,
                         kernel.diff, kernel.diff_cut ? "The rest of this diff did not fit.\n" : ""),
             '\n')) {
    const Tone tone = line.starts_with('-') ? Tone::bad : line.starts_with('+') ? Tone::good : Tone::plain;
    text += style.paint(tone, printable(line)) + '\n';
  }
  return text;
}

}  // namespace

std::string render_code_diff(const CodeDiff& diff, const RenderOptions& options, bool with_diffs) {
  if (options.format == Format::json) return dump_json(code_diff_fields(diff));
  const std::span diffs(&diff, 1);
  Document document(options);
  document.add_worded(code_sentences(diffs, document.prose()));
  document.add_table(kernel_table(diffs, options.all_rows));
  if (diff.kernels.size() < diff.total())
    document.add_paragraph(counted(diff.total() - diff.kernels.size(), "kernel") +
                           " did not fit in the list.");
  for (const KernelChange& kernel : diff.kernels) {
    if (!with_diffs || kernel.status != KernelStatus::changed) break;
    document.add_code(diff_text(kernel, document.style()), "diff");
  }
  if (!with_diffs && diff[KernelStatus::changed] > 0)
    document.add_hint("Add --diff to see the instructions.");
  return document.text();
}

}  // namespace benchgate
