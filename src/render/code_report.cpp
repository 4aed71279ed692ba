#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/code_diff_json.hpp"
#include "model/text.hpp"
#include "render/code_wording.hpp"
#include "render/markdown_text.hpp"
#include "render/render.hpp"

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
  const bool is_markdown = options.format == Format::markdown;
  const std::span diffs(&diff, 1);
  std::string text = is_markdown ? code_sentences(diffs, Prose::markdown)
                                 : options.style.wrap(code_sentences(diffs, Prose::plain));
  text += '\n';
  if (const Table table = kernel_table(diffs, options.all_rows); !table.rows.empty())
    text += '\n' + (is_markdown ? markdown_table(table) : terminal_table(table, options.style));
  if (diff.kernels.size() < diff.total())
    text +=
        fmt::format("\n{} did not fit in the list.\n", counted(diff.total() - diff.kernels.size(), "kernel"));
  for (const KernelChange& kernel : diff.kernels) {
    if (!with_diffs || kernel.status != KernelStatus::changed) break;
    text +=
        '\n' + (is_markdown ? code_block(diff_text(kernel, {}), "diff") : diff_text(kernel, options.style));
  }
  if (!with_diffs && !is_markdown && diff[KernelStatus::changed] > 0)
    text += "\nAdd --diff to see the instructions.\n";
  return text;
}

}  // namespace benchgate
