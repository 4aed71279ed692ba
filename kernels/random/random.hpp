#pragma once

// Bulk random numbers: from cuRAND or rocRAND on a GPU, and from <random> on the host. The back ends agree
// in distribution only. Every call draws new numbers.

#include <cstddef>
#include <cstdint>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

inline constexpr std::uint64_t bulk_random_seed = 123;

/// Between 0 and 1. The vendors include 1, and the host includes 0.
void random_uniform(Host, float* out, std::size_t size);
void random_uniform(Gpu, float* out, std::size_t size);

/// Over all 64 bits.
void random_uniform(Host, std::int64_t* out, std::size_t size);
void random_uniform(Gpu, std::int64_t* out, std::size_t size);

/// With mean 0 and deviation 1.
void random_normal(Host, float* out, std::size_t size);
void random_normal(Gpu, float* out, std::size_t size);

}  // namespace benchgate::kernels
