#include "measure/explain/run_time_code.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/util/limits.hpp"
#include "measure/explain/code_comparison.hpp"

namespace benchgate {
namespace {

std::vector<std::string_view> cubins_with(const std::string& kernel, std::span<const trace::Trace> traces) {
  std::vector<std::string_view> found;
  for (const trace::Trace& trace : traces) {
    const auto name = std::ranges::find(trace.names, kernel);
    if (name == trace.names.end()) continue;
    const std::string section = ".text." + trace.symbols[std::size_t(name - trace.names.begin())] + '\0';
    std::ranges::copy_if(trace.cubins, std::back_inserter(found), [&](std::string_view cubin) {
      return cubin.find(section) != std::string_view::npos;
    });
  }
  return found;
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
  const Sides<std::vector<std::string_view>> found{
      cubins_with(kernel.name_on(Side::previous), traces.previous), cubins_with(kernel.name, traces.current)};
  if (found.previous.empty() || found.current.empty()) return;
  // All or nothing, since a cubin that only one side has would seem to add kernels.
  Sides<std::vector<std::string>> all = cubins_;
  std::size_t bytes = bytes_;
  for (const Side side : both_sides) {
    for (const std::string_view cubin : found[side]) {
      if (std::ranges::find(all[side], cubin) == all[side].end())
        bytes += all[side].emplace_back(cubin).size();
      if (bytes > most_bytes || all[side].size() > most_cubins) return;
    }
  }
  cubins_ = std::move(all);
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
