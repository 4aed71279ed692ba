#pragma once

#include "core/model/bisection.hpp"
#include "core/model/variation.hpp"
#include "measure/session/session.hpp"

namespace benchgate {

/// Finds the commits after the job's previous one, along the first parents of its current one, at which
/// the job's benchmarks got slower. A search that was interrupted goes on where it stood, unless the job asks
/// for a rebuild. If the job varies a variable, it searches that variable's values instead. Throws
/// InputError.
Bisection bisect(JobSpec job, const Variation& variation, const fs::path& log_folder,
                 const ProgressSink& progress);

}  // namespace benchgate
