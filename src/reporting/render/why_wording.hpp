#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/explanation.hpp"
#include "core/model/report.hpp"
#include "reporting/render/prose.hpp"

// What reports say about the causes that traces found.

namespace benchgate {

void add_short_names(std::span<Activity> activities);

/// "block 640 → 512", and so on for each part of a kernel's launch that changed.
std::vector<std::string> launch_changes(const Activity& kernel);

/// Fills in its text and its short names.
void word_explanation(Explanation& explanation, const Row& row, std::span<const CodeDiff> code);

/// The rows that have one cause.
struct WhyParagraph {
  /// Names the one whose text this is, and counts the others. Empty if the report explains only one row.
  std::string rows;
  std::string text;
  std::string profile_command;
  /// The one whose text this is, and how many others have its cause.
  BenchmarkId id;
  std::size_t others = 0;
};

struct WhySection {
  /// The causes of regressions come first.
  std::vector<WhyParagraph> paragraphs;
  /// Counts the causes that did not fit, if any.
  std::string remark;
};

WhySection why_section(const Report& report, Prose prose);

}  // namespace benchgate
