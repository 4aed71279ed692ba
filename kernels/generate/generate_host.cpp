#include "kernels/generate/generate.hpp"

namespace benchgate::kernels {

template <class Distribution>
void generate(Host, Distribution distribution, std::uint64_t seed, typename Distribution::Value* out,
              std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) out[i] = distribution(random_bits(seed, i));
}

template void generate(Host, UnitInterval, std::uint64_t, float*, std::size_t);
template void generate(Host, IntegerRange<std::uint8_t>, std::uint64_t, std::uint8_t*, std::size_t);
template void generate(Host, IntegerRange<std::int64_t>, std::uint64_t, std::int64_t*, std::size_t);

}  // namespace benchgate::kernels
