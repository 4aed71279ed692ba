#pragma once

#include <array>
#include <span>
#include <string>

#include "model/calibration.hpp"
#include "model/change.hpp"
#include "model/report.hpp"
#include "render/table.hpp"

namespace benchgate {

enum class Format { terminal, markdown, json, classic, nvbench };
constexpr auto names_of(Format /*tag*/) {
  return std::to_array<std::string_view>({"terminal", "markdown", "json", "classic", "nvbench"});
}

struct RenderOptions {
  Format format = Format::terminal;
  TerminalStyle style;
  /// On a terminal, a long report lists only the rows that need attention, unless this is set.
  bool all_rows = false;
  /// Markdown keeps within this by leaving out the rows that matter least.
  std::size_t most_bytes = std::string::npos;
  /// Where the whole report can be had.
  std::string stored_at;
  /// Whether `benchgate run` would repeat it.
  bool reproducible = true;
};

std::string render_report(const Report& report, const RenderOptions& options);
std::string render_calibration(const Calibration& calibration, const RenderOptions& options);
std::string render_changes(std::span<const Change> changes, const RenderOptions& options);

}  // namespace benchgate
