#include "measure/explain/changed_kernels.hpp"

#include <algorithm>

namespace benchgate {
namespace {

bool is_surveyed(const MeasuredSuite& measured) {
  return measured.survey && measured.survey->was_taken();
}

void add_compiled_kernels(std::span<const MeasuredSuite> suites, const Report& report,
                          std::set<std::string>& names) {
  for (const CodeDiff& diff : report.machine_code) {
    const auto is_covered = [&](const MeasuredSuite& one) { return diff.covers(one.suite.name); };
    if (std::ranges::none_of(suites, is_covered) ||
        std::ranges::any_of(suites,
                            [&](const MeasuredSuite& one) { return is_covered(one) && !is_surveyed(one); }))
      continue;
    for (const KernelChange& kernel : diff.kernels) {
      if (kernel.status <= KernelStatus::added) names.insert(kernel.name);
    }
  }
}

/// A Triton kernel that nothing launches is never compiled, so only its source shows that it changed.
void add_source_kernels(std::span<const MeasuredSuite> suites, const Report& report,
                        std::set<std::string>& names) {
  const auto hides_work = [&](const MeasuredSuite& one) {
    return !is_surveyed(one) && std::ranges::count(report.gpu_rounds, one.suite.name, &GpuRound::suite) > 0;
  };
  if (std::ranges::any_of(suites, hides_work)) return;
  for (const MeasuredSuite& measured : suites) {
    if (!is_surveyed(measured)) continue;
    const auto& [previous, current] = measured.survey->passes();
    for (const auto& [name, digest] : current.kernel_sources) {
      const auto before = previous.kernel_sources.find(name);
      if (before == previous.kernel_sources.end() || before->second != digest) names.insert(name);
    }
  }
}

}  // namespace

void list_changed_kernels(std::span<const MeasuredSuite> suites, Report& report) {
  std::set<std::string> names;
  add_compiled_kernels(suites, report, names);
  add_source_kernels(suites, report, names);
  for (const std::string& name : names) {
    report.changed_kernels.push_back({name, std::ranges::any_of(suites, [&](const MeasuredSuite& one) {
                                        return is_surveyed(one) &&
                                               one.survey->passes().current.kernels.contains(name);
                                      })});
  }
}

}  // namespace benchgate
