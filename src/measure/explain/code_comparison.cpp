#include "measure/explain/code_comparison.hpp"

#include <algorithm>

#include "measure/machine_code/differ.hpp"

namespace benchgate {

std::vector<CodeDiff> compare_machine_code(Session& session, const Sides<fs::path>& folders,
                                           machine_code::Scope scope,
                                           const std::vector<SuiteBinaries>& suites,
                                           const machine_code::CacheSettings& cache,
                                           const std::function<void()>& on_tick) {
  std::optional<FileLock> lock;
  const auto runner = [&](Side side) {
    return [&, side](const std::string& script) {
      return session.run(script, folders[side], std::chrono::minutes(10), "",
                         {.on_tick = on_tick, .starts_at_top = true});
    };
  };
  machine_code::Differ differ({runner(Side::previous), runner(Side::current)}, scope, cache);
  std::vector<CodeDiff> diffs;
  std::vector<std::optional<machine_code::Binaries>> compared;
  for (const auto& [suite, searches] : suites) {
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): it is read after a failure.
    std::size_t entry = diffs.size();
    try {
      const machine_code::Binaries binaries = differ.find(searches);
      entry =
          static_cast<std::size_t>(std::ranges::find(compared, std::optional(binaries)) - compared.begin());
      if (entry == diffs.size()) {
        // A report with nothing to disassemble need not wait for other people's measurements.
        if (!lock && !on_tick && !(binaries.files.previous.empty() && binaries.files.current.empty())) {
          lock = session.lock_for_building();
          session.report_progress("Comparing the machine code");
        }
        diffs.push_back(differ.compare(binaries));
        compared.emplace_back(binaries);
      }
    } catch (const CommandFailure& failure) {
      diffs.push_back({.gaps = {failure.what()}});
      compared.emplace_back();
    }
    if (!suite.empty()) diffs[entry].suites.push_back(suite);
  }
  return diffs;
}

}  // namespace benchgate
