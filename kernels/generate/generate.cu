#include "kernels/common/grid.cuh"
#include "kernels/generate/generate.hpp"

namespace benchgate::kernels {

template <class Distribution>
__global__ void generate_kernel(Distribution distribution, std::uint64_t seed,
                                typename Distribution::Value* out, std::size_t size) {
  for (std::size_t i = thread_index(); i < size; i += thread_count()) {
    out[i] = distribution(random_bits(seed, i));
  }
}

template <class Distribution>
void generate(Gpu, Distribution distribution, std::uint64_t seed, typename Distribution::Value* out,
              std::size_t size) {
  launch(generate_kernel<Distribution>, blocks_for(size), block_threads, distribution, seed, out, size);
}

template void generate(Gpu, UnitInterval, std::uint64_t, float*, std::size_t);
template void generate(Gpu, IntegerRange<std::uint8_t>, std::uint64_t, std::uint8_t*, std::size_t);
template void generate(Gpu, IntegerRange<std::int64_t>, std::uint64_t, std::int64_t*, std::size_t);

}  // namespace benchgate::kernels
