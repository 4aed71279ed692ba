#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/sides.hpp"

namespace benchgate {

/// In the order in which kernels deserve attention. `signature` is the same instructions under other
/// parameters or template arguments.
enum class KernelStatus { changed, added, removed, signature, identical };
constexpr auto names_of(KernelStatus /*tag*/) {
  return std::to_array<std::string_view>({"changed", "added", "removed", "signature", "identical"});
}

enum class CodeStatus { changed, not_compared, signature, identical };
constexpr auto names_of(CodeStatus /*tag*/) {
  return std::to_array<std::string_view>({"changed", "not_compared", "signature", "identical"});
}

struct KernelResources {
  std::size_t instructions = 0;
  /// For each thread: on AMD GPUs, the vector registers.
  std::size_t registers = 0;
  std::size_t shared_bytes = 0;
  std::size_t stack_bytes = 0;
  /// What the spill instructions store. Empty where the binary does not tell spills from local arrays.
  std::optional<std::size_t> spill_bytes;

  bool operator==(const KernelResources&) const = default;
};

struct KernelChange {
  std::string name;
  /// Set when it differs.
  std::string previous_name;
  std::string architecture;
  KernelStatus status = KernelStatus::identical;
  /// Empty for a side that lacks the kernel.
  Sides<std::optional<KernelResources>> resources;
  /// Of a changed kernel's normalised instructions, in unified format.
  std::string diff;
  bool diff_cut = false;
};

/// The GPU code of two builds, compared.
struct CodeDiff {
  /// Those that run these binaries.
  std::vector<std::string> suites;
  /// The files in which kernels were found.
  Sides<std::vector<std::string>> files;
  /// The reasons why some or all of the code was not compared.
  std::vector<std::string> gaps;
  /// Of every kernel, by status, even when the list had to be cut.
  std::array<std::size_t, names_of(KernelStatus{}).size()> counts{};
  std::vector<KernelChange> kernels;
  /// Its only gap is that no GPU code was found on either side.
  bool lacks_code = false;
  /// It covers only kernels that a trace blamed, as the program loaded them.
  bool is_run_time = false;

  std::size_t operator[](KernelStatus status) const { return counts[static_cast<std::size_t>(status)]; }
  std::size_t total() const;
  /// One that names no suite covers them all.
  bool covers(const std::string& suite) const;
  /// Never `identical` or `signature` when there is a gap.
  CodeStatus status() const;
};

}  // namespace benchgate
