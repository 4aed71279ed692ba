#include "kernels/common/sought.hpp"
#include "kernels/select/compact.cuh"
#include "kernels/select/select.hpp"

namespace benchgate::kernels {

template <class T>
struct KeepSought {
  static constexpr bool compares_neighbours = false;
  __device__ bool keeps(T /*previous*/, T element) const { return is_sought(element); }
};

template <class T>
struct SoughtPositions : KeepSought<T> {
  std::size_t* positions;

  __device__ std::size_t read(const T& /*element*/, std::size_t position) const { return position; }
  __device__ void write(std::size_t slot, std::size_t position) const { positions[slot] = position; }
};

struct MaskedValues : KeepSought<std::uint8_t> {
  const float* in;
  float* out;

  __device__ float read(const std::uint8_t& /*mask*/, std::size_t position) const { return in[position]; }
  __device__ void write(std::size_t slot, float value) const { out[slot] = value; }
};

template <class T>
void find_all(Gpu, const T* in, std::size_t size, std::size_t* positions, std::size_t* count) {
  compact(in, size, SoughtPositions<T>{{}, positions}, count);
}

template void find_all(Gpu, const std::uint8_t*, std::size_t, std::size_t*, std::size_t*);
template void find_all(Gpu, const std::int64_t*, std::size_t, std::size_t*, std::size_t*);

void select_masked(Gpu, const float* in, const std::uint8_t* mask, std::size_t size, float* out,
                   std::size_t* count) {
  compact(mask, size, MaskedValues{{}, in, out}, count);
}

}  // namespace benchgate::kernels
