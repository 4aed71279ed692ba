#pragma once

#include <set>
#include <span>

#include "measure/machine_code/piece_cache.hpp"
#include "measure/session/session.hpp"
#include "measure/trace/trace.hpp"

namespace benchgate {

/// The code of blamed kernels that no file of the build holds, because Triton, Julia or the like compiled it
/// while the program ran.
class RunTimeCode {
 public:
  /// Kernels that the report has compared already are left out.
  explicit RunTimeCode(const Report& report);

  void capture(const Activity& kernel, const Sides<std::span<const trace::Trace>>& traces);

  /// Adds the comparison of all that was captured to the report's machine code.
  void add_comparison(Session& session, const std::string& suite, const machine_code::CacheSettings& cache,
                      Report& report) const;

 private:
  std::set<std::string> compared_;
  /// Equal indices ran in the same row. The versions of one kernel are paired by that order.
  Sides<std::vector<std::string>> cubins_;
  std::size_t bytes_ = 0;
};

}  // namespace benchgate
