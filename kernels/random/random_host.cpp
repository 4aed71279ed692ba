#include <algorithm>
#include <random>

#include "kernels/random/random.hpp"

namespace benchgate::kernels {
namespace {

template <class T, class Distribution>
void draw(Distribution distribution, T* out, std::size_t size) {
  static std::mt19937_64 engine(bulk_random_seed);
  std::generate_n(out, size, [&] { return distribution(engine); });
}

}  // namespace

void random_uniform(Host, float* out, std::size_t size) {
  draw(std::uniform_real_distribution<float>(), out, size);
}

void random_uniform(Host, std::int64_t* out, std::size_t size) {
  draw(std::uniform_int_distribution<std::int64_t>(INT64_MIN, INT64_MAX), out, size);
}

void random_normal(Host, float* out, std::size_t size) {
  draw(std::normal_distribution<float>(), out, size);
}

}  // namespace benchgate::kernels
