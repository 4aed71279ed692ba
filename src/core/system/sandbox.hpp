#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/system/process.hpp"

namespace benchgate {

struct Mount {
  fs::path source;
  bool writable = false;
  /// Where it appears; empty for the same place.
  fs::path target;
};

/// What a command may see, besides its own folder and the system's programs and libraries.
struct Confinement {
  /// Read-only, like the system's.
  std::vector<std::string> toolchain;
  /// Kept out of sight even if the toolchain's folders hold them.
  std::vector<std::string> hidden;
  std::vector<Mount> mounts;
  std::vector<fs::path> devices;
  bool network = false;
  /// Where it starts, within its own folder.
  fs::path subfolder;
};

/// $HOME in the sandbox. It is empty unless something is mounted there.
inline constexpr const char* sandbox_home = "/home/sandbox";

/// The same command inside bubblewrap. It inherits no environment, and no descendant outlives it.
Command confined(Command command, const Confinement& confinement);

/// Whether the path lies in one of the folders that are shown read-only.
bool is_visible(const fs::path& path, const Confinement& confinement);

/// Why no sandbox can start on this machine, and the likely cure.
std::optional<std::string> sandbox_problem();

}  // namespace benchgate
