#include "measure/explain/run_time_code.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/limits.hpp"
#include "measure/explain/code_comparison.hpp"

namespace benchgate {
namespace {

const std::string* cubin_with(const Usage& kernel, std::span<const trace::Trace> traces) {
  for (const trace::Trace& trace : traces) {
    if (const auto found = trace.cubins.find(kernel.code); found != trace.cubins.end())
      return found->second.get();
  }
  return nullptr;
}

}  // namespace

RunTimeCode::RunTimeCode(const Report& report) {
  for (const CodeDiff& diff : report.machine_code) {
    for (const KernelChange& kernel : diff.kernels) compared_.insert(kernel.name);
  }
}

void RunTimeCode::capture(const Activity& kernel, const Sides<std::span<const trace::Trace>>& traces) {
  // Disassembling takes about a second for each MiB.
  constexpr std::size_t most_bytes = 8 * limits::mebibyte;
  constexpr std::size_t most_cubins = 64;
  if (compared_.contains(kernel.name)) return;
  const Sides<const std::string*> found{cubin_with(kernel.usage.previous, traces.previous),
                                        cubin_with(kernel.usage.current, traces.current)};
  // All or nothing, since a cubin that only one side has would seem to add kernels.
  if (found.previous == nullptr || found.current == nullptr) return;
  const std::size_t bytes = bytes_ + found.previous->size() + found.current->size();
  const auto is_known = [&](Side side) { return std::ranges::count(cubins_[side], *found[side]) > 0; };
  if (std::ranges::any_of(both_sides, is_known) || bytes > most_bytes ||
      cubins_.current.size() == most_cubins)
    return;
  for (const Side side : both_sides) cubins_[side].push_back(*found[side]);
  bytes_ = bytes;
}

void RunTimeCode::add_comparison(Session& session, const std::string& suite,
                                 const machine_code::CacheSettings& cache, Report& report) const {
  if (cubins_.current.empty()) return;
  const Sides<TemporaryFolder> folders;
  SuiteBinaries binaries{suite};
  for (const Side side : both_sides) {
    for (const std::string& cubin : cubins_[side]) {
      std::vector<std::string>& files = binaries.searches[side].files;
      write_file_atomically(
          folders[side].path() / files.emplace_back(fmt::format("run-time-{:02}.cubin", files.size())),
          cubin);
    }
  }
  CodeDiff diff = compare_machine_code(session, {folders.previous.path(), folders.current.path()},
                                       machine_code::Scope::checkout, {binaries}, cache)
                      .front();
  diff.is_run_time = true;
  // That the build has no GPU code is no longer worth saying.
  std::erase_if(report.machine_code, [&](CodeDiff& other) {
    return other.lacks_code && (other.suites.empty() || std::erase(other.suites, suite) > 0) &&
           other.suites.empty();
  });
  report.machine_code.push_back(std::move(diff));
}

}  // namespace benchgate
