#pragma once

#include "reporting/render/render.hpp"

namespace benchgate {

std::string terminal_report(const Report& report, const RenderOptions& options);
std::string markdown_report(const Report& report, const RenderOptions& options);

/// github-action-benchmark's table.
std::string classic_report(const Report& report);

/// nvbench_compare's tables.
std::string nvbench_report(const Report& report);

/// A test case for each row and each problem. Some case fails exactly when the report did not pass.
std::string junit_report(const Report& report);

/// The dashboard's view of the report, as one page that loads nothing from elsewhere.
std::string html_report(const Report& report);

/// What those tables cannot show, in Markdown: the verdict, the evidence and the problems.
std::string closing_remarks(const Report& report);

}  // namespace benchgate
