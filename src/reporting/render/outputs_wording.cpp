#include "reporting/render/outputs_wording.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/text.hpp"
#include "reporting/render/figures.hpp"

namespace benchgate {

std::string differing_outputs_phrase(const Report& report) {
  const auto count = std::ranges::count_if(
      report.rows, [](const Row& row) { return row.has_outputs(OutputState::different); });
  return count == 0 ? "" : "outputs differ in " + counted(std::size_t(count), "benchmark");
}

std::string outputs_sentence(const Report& report) {
  std::size_t same = 0;
  std::size_t open = 0;
  double error = 0;
  const Row* example = nullptr;
  for (const Row& row : report.rows) {
    if (row.verdict != Verdict::improved || !row.outputs) continue;
    if (row.has_outputs(OutputState::same)) {
      ++same;
      error = std::max(error, row.outputs->largest_error.value_or(0));
    } else if (open++ == 0) {
      example = &row;
    }
  }
  std::string text;
  if (same > 0) {
    text =
        fmt::format("The outputs of {} are {}.", counted(same, "faster benchmark"),
                    error == 0 ? "the same" : fmt::format("the same, with a largest error of {:.2g}", error));
  }
  if (example == nullptr) return text;
  return fmt::format("{}{}The outputs of {} were not compared. For {}, {}.", text, text.empty() ? "" : " ",
                     counted(open, "faster benchmark"), abbreviate(display_name(example->id, false), 200),
                     abbreviate(example->outputs->note, 300));
}

std::string expectation_phrase(const Report& report) {
  if (!report.expectation) return {};
  if (report.expectation != Expectation::met)
    return report.expectation == Expectation::nothing_improved ? "not faster" : "refused";
  return has_unchecked_gain(report)
             ? "faster, but unchecked, since neither outputs nor a check cover the gain"
             : "faster, and checked";
}

}  // namespace benchgate
