#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

namespace benchgate::tracer {

/// Which instructions a kernel has.
struct Code {
  /// Zero if they are not known.
  std::uint64_t hash = 0;
  /// The number of the cubin that holds them.
  std::uint32_t cubin = 0;
  auto operator<=>(const Code&) const = default;
};

/// The cubins that a process has loaded. Triton gives all versions of a kernel one name.
class LoadedCode {
 public:
  void add(std::string_view cubin);
  /// The version that was loaded last.
  Code latest(std::string_view symbol) const;
  /// The version that was loaded last when this handle was first launched.
  Code of_function(const void* handle, std::string_view symbol);
  /// Writes NUMBER.cubin for those that were small enough to keep.
  void write(const std::filesystem::path& folder, const std::set<std::uint32_t>& cubins) const;

 private:
  /// By the symbol's hash, since a library may have a hundred thousand long ones.
  std::unordered_map<std::size_t, Code> by_symbol_;
  std::map<std::pair<const void*, std::size_t>, Code> by_handle_;
  std::map<std::uint32_t, std::string> cubins_;
  std::uint32_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace benchgate::tracer
