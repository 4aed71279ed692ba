#include "app/arguments/findings.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <unistd.h>

#include "core/system/program_main.hpp"
#include "core/system/terminal.hpp"
#include "reporting/render/terminal_text.hpp"

namespace benchgate {

int print_findings(std::span<const Finding> findings) {
  constexpr std::size_t indent = 9;
  constexpr std::array labels{std::pair("ok", Tone::good), std::pair("warning", Tone::caution),
                              std::pair("FAILED", Tone::bad)};
  const TerminalStyle style{wants_colour(STDOUT_FILENO), terminal_width(STDOUT_FILENO)};
  for (const Finding& finding : findings) {
    const auto& [label, tone] = labels.at(std::size_t(finding.level));
    print_result(style.paint(tone, fmt::format("{:{}}", label, indent)) +
                 style.wrap(finding.subject + ": " + finding.text, indent).substr(indent) + '\n');
  }
  return std::ranges::count(findings, Finding::Level::failed, &Finding::level) > 0 ? 1 : 0;
}

}  // namespace benchgate
