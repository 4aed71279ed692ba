#pragma once

#include <optional>

#include "core/system/files.hpp"
#include "measure/machine_code/kernel.hpp"

namespace benchgate::machine_code {

inline constexpr const char* cache_name = "machine-code";

struct CacheSettings {
  /// Empty for no cache.
  fs::path folder;
  bool is_writable = true;
};

/// For commands that belong to no repository.
CacheSettings users_cache();

/// Keeps the kernels of each piece of code that has been disassembled, by its key. A file that cannot be read
/// or written only costs the time of disassembling again.
class PieceCache {
 public:
  explicit PieceCache(CacheSettings settings) : settings_(std::move(settings)) {}

  std::optional<Disassembly> load(const std::string& key) const;
  void store(const std::string& key, const Disassembly& piece) const;

  /// Removes what was used least recently, down to 256 MiB.
  void trim() const;

 private:
  fs::path file_for(const std::string& key) const;

  CacheSettings settings_;
};

}  // namespace benchgate::machine_code
