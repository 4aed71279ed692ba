#pragma once

#include <cstddef>

namespace benchgate::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::size_t result_file_bytes = 256 * mebibyte;
/// All the traces that one run's processes leave.
inline constexpr std::size_t trace_bytes = 64 * mebibyte;
inline constexpr std::size_t config_file_bytes = mebibyte;
inline constexpr std::size_t webhook_body_bytes = 25'000'000;
/// A report with the most benchmarks, each with its rounds.
inline constexpr std::size_t upload_bytes = 250'000'000;
/// What GitHub takes in one comment.
inline constexpr std::size_t comment_bytes = 65'535;
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t benchmarks = 200'000;
inline constexpr std::size_t name_bytes = 4096;

/// Whose versions one process may name.
inline constexpr std::size_t libraries = 32;

}  // namespace benchgate::limits
