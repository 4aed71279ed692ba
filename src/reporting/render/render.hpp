#pragma once

#include <array>
#include <span>
#include <string>

#include "core/model/bisection.hpp"
#include "core/model/calibration.hpp"
#include "core/model/change.hpp"
#include "core/model/listing.hpp"
#include "core/model/report.hpp"
#include "reporting/render/table.hpp"

namespace benchgate {

enum class Format { terminal, markdown, json, classic, nvbench, junit, html };
constexpr auto names_of(Format /*tag*/) {
  return std::to_array<std::string_view>(
      {"terminal", "markdown", "json", "classic", "nvbench", "junit", "html"});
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
  /// Its page in the dashboard, which takes the place of that.
  std::string page;
  /// Whether `benchgate run` would repeat it.
  bool reproducible = true;
  /// Several commits lie between the two sides, so a regression comes with the command that finds its own.
  bool suggest_bisect = false;
  /// The label that would accept this report, where there is one.
  std::string accepting_label;
};

std::string render_report(const Report& report, const RenderOptions& options);
std::string render_calibration(const Calibration& calibration, const RenderOptions& options);
std::string render_changes(std::span<const Change> changes, std::span<const TestbedChange> testbed_changes,
                           const RenderOptions& options);
std::string render_listing(std::span<const SuiteListing> suites, const RenderOptions& options);
std::string render_bisection(const Bisection& bisection, const RenderOptions& options);

/// `all_rows` adds the identical kernels, and `with_diffs` the instructions of the changed ones.
std::string render_code_diff(const CodeDiff& diff, const RenderOptions& options, bool with_diffs);

}  // namespace benchgate
