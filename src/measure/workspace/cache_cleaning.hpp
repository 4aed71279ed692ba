#pragma once

#include <cstddef>
#include <set>

#include "core/system/files.hpp"

namespace benchgate {

/// Removes a build's folder. If that is cut off, what remains is marked as unfinished.
void discard_build(const fs::path& build);

/// Keeps `kept` builds of a checkout's cache: the caller's `own`, and the most recently used. Those that
/// another run is using stay too.
void evict_builds(const fs::path& cache, std::size_t kept, const std::set<fs::path>& own = {});

/// A CI runner may delete its checkout after each job, and make it again for the next.
enum class CheckoutLife { lasting, one_job };

/// Notes that `cache` belongs to the checkout, and removes the caches beside it whose checkouts are gone.
void claim_cache(const fs::path& cache, const fs::path& checkout, CheckoutLife life);

}  // namespace benchgate
