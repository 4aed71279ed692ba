#pragma once

#include "core/system/files.hpp"

// A repository's cache folder.

namespace benchgate::cache_layout {

inline constexpr const char* builds = "builds";
/// The lasting `{cache}`. In a build's folder, that build's copy of it.
inline constexpr const char* downloads = "downloads";
/// In a build's folder; written whenever a job takes it.
inline constexpr const char* used_file = "used";
/// In a build's folder, while a command or a removal is under way. If it stays, nothing there can be trusted.
inline constexpr const char* unfinished_file = "unfinished";

/// Whoever uses or removes a build or the downloads holds this.
inline fs::path lock_of(fs::path folder) {
  return folder += ".lock";
}

}  // namespace benchgate::cache_layout
