#include <cstdint>

#include "benchgate/buffer.hpp"
#include "kernels/device/runtime.cuh"
#include "kernels/random/random.hpp"

#if defined(BENCHGATE_BACKEND_HIP)
#include <rocrand/rocrand.h>
#define VENDOR(cuda, hip) hip
#else
#include <curand.h>
#define VENDOR(cuda, hip) cuda
#endif

namespace benchgate::kernels {
namespace {

using Generator = VENDOR(curandGenerator_t, rocrand_generator);

void check_status(VENDOR(curandStatus_t, rocrand_status) status) {
  if (status != VENDOR(CURAND_STATUS_SUCCESS, ROCRAND_STATUS_SUCCESS)) {
    throw DeviceError(VENDOR("cuRAND", "rocRAND") " failed with status " + std::to_string(status));
  }
}

Generator generator() {
  static const auto instance = [] {
    const auto queue = stream();
    Generator created = nullptr;
    check_status(VENDOR(curandCreateGenerator, rocrand_create_generator)(
        &created, VENDOR(CURAND_RNG_PSEUDO_PHILOX4_32_10, ROCRAND_RNG_PSEUDO_PHILOX4_32_10)));
    check_status(VENDOR(curandSetPseudoRandomGeneratorSeed, rocrand_set_seed)(created, bulk_random_seed));
    check_status(VENDOR(curandSetStream, rocrand_set_stream)(created, queue));
    return created;
  }();
  return instance;
}

void normal_pairs(float* out, std::size_t pairs) {
  if (pairs == 0) return;
  check_status(VENDOR(curandGenerateNormal, rocrand_generate_normal)(generator(), out, 2 * pairs, 0, 1));
}

void one_normal(float* out) {
  Buffer<float> pair(2);
  normal_pairs(pair.data(), 1);
  copy_bytes(pair.data(), out, sizeof(float));
}

}  // namespace

void random_uniform(Gpu, float* out, std::size_t size) {
  if (size == 0) return;
  check_status(VENDOR(curandGenerateUniform, rocrand_generate_uniform)(generator(), out, size));
}

void random_uniform(Gpu, std::int64_t* out, std::size_t size) {
  if (size == 0) return;
  check_status(
      VENDOR(curandGenerate, rocrand_generate)(generator(), reinterpret_cast<unsigned*>(out), 2 * size));
}

void random_normal(Gpu, float* out, std::size_t size) {
  // The vendors make normal numbers in aligned pairs.
  const std::size_t head =
      size > 0 && reinterpret_cast<std::uintptr_t>(out) % (2 * sizeof(float)) != 0 ? 1 : 0;
  if (head != 0) one_normal(out);
  normal_pairs(out + head, (size - head) / 2);
  if ((size - head) % 2 != 0) one_normal(out + size - 1);
}

}  // namespace benchgate::kernels
