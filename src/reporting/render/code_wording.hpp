#pragma once

#include <span>
#include <string>

#include "core/model/report.hpp"
#include "reporting/render/prose.hpp"
#include "reporting/render/table.hpp"

// What reports say about machine code.

namespace benchgate {

/// "Machine code changed in 1 of 40 kernels: reverse<float>, registers 24 → 40, spills 0 → 16 B."
std::string code_sentences(std::span<const CodeDiff> diffs, Prose prose);

/// The same, and whether benchmarks regressed although their kernels did not change.
std::string code_paragraph(const Report& report, Prose prose);

/// That nothing could be compared matters only to a reader who has a regression to explain.
bool code_deserves_mention(const Report& report);

/// Without any, a report says nothing about machine code.
bool has_gpu_code(const Report& report);

/// Those that matter most come first.
Table kernel_table(std::span<const CodeDiff> diffs, bool with_identical);

}  // namespace benchgate
