#include "verdict/judge/output_tolerance.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace benchgate {
namespace {

/// A sum in another order stays within it, and the next narrower type does not. Whole numbers get none.
double tolerance_for(std::string_view type) {
  if (type == "float" || type == "float64" || type == "float128" || type == "complex128") return 1e-9;
  if (type == "float32" || type == "complex64") return 1e-4;
  if (type == "float16" || type == "complex32") return 4e-3;
  if (type == "bfloat16") return 2e-2;
  return type.starts_with("float") ? 0.25 : 0;
}

/// One repetition gives only a rough idea of how much the previous side varies.
constexpr double own_error_margin = 4;

}  // namespace

Outputs judge_outputs(const OutputFindings& findings, std::optional<double> tolerance) {
  const OutputGap* worst = nullptr;
  const OutputGap* unsteady = nullptr;
  double largest = 0;
  for (const OutputGap& gap : findings.gaps) {
    const double allowed = tolerance.value_or(tolerance_for(gap.type));
    const bool is_mismatch = !gap.mismatch.empty();
    const bool is_beyond = is_mismatch || gap.error > allowed;
    if (is_beyond &&
        (gap.own_error > allowed || (!is_mismatch && gap.error < own_error_margin * gap.own_error))) {
      unsteady = &gap;
      continue;
    }
    largest = std::max(largest, gap.error);
    if (is_beyond &&
        (worst == nullptr || (worst->mismatch.empty() && (is_mismatch || gap.error > worst->error))))
      worst = &gap;
  }
  if (worst != nullptr && !worst->mismatch.empty())
    return {OutputState::different, std::nullopt, worst->what + ' ' + worst->mismatch};
  if (worst != nullptr) {
    return {OutputState::different, largest,
            fmt::format("{} has an error of {:.2g}, where {:.2g} is allowed", worst->what, worst->error,
                        tolerance.value_or(tolerance_for(worst->type)))};
  }
  if (unsteady != nullptr) return {.note = unsteady->what + " differs between two runs of the previous side"};
  if (!findings.obstacle.empty()) return {.note = findings.obstacle};
  return {OutputState::same, largest};
}

}  // namespace benchgate
