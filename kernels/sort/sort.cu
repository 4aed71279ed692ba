#include "benchgate/buffer.hpp"
#include "kernels/device/runtime.cuh"
#include "kernels/sort/sort.hpp"

#if defined(BENCHGATE_BACKEND_HIP)
#include <rocprim/device/device_radix_sort.hpp>
#else
#include <cub/device/device_radix_sort.cuh>
#endif

namespace benchgate::kernels {

void sort(Gpu, const float* in, float* out, std::size_t size) {
  if (size == 0) return;
  constexpr int key_bits = 8 * sizeof(float);
  std::size_t scratch_bytes = 0;
  const auto call = [&](void* scratch) {
#if defined(BENCHGATE_BACKEND_HIP)
    return rocprim::radix_sort_keys(scratch, scratch_bytes, in, out, size, 0, key_bits, stream());
#else
    return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, in, out, size, 0, key_bits, stream());
#endif
  };
  check(call(nullptr), "cannot plan a sort");
  Buffer<unsigned char> scratch(scratch_bytes);
  check(call(scratch.data()), "a sort failed");
}

}  // namespace benchgate::kernels
