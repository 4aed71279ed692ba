#pragma once

// The suite's shapes and inputs. Every repetition makes its own inputs, so none sees what another did.

#include <cstdint>
#include <type_traits>

#include "benchgate/harness.hpp"
#include "kernels/common/axis.hpp"
#include "kernels/generate/generate.hpp"

namespace benchgate::suite {

using kernels::Axis;
using kernels::on_device;

inline constexpr std::uint64_t input_seed = 123;

// A 512 x 1000 matrix and a long 3 x 1,000,000 one, both column-major, along each axis and flattened.
inline constexpr Axis matrix_dims1{1, 512, 1000};
inline constexpr Axis matrix_dims2{512, 1000, 1};
inline constexpr Axis long_dims1{1, 3, 1'000'000};
inline constexpr Axis long_dims2{3, 1'000'000, 1};
inline constexpr std::size_t matrix_size = matrix_dims1.size();
inline constexpr Axis matrix_flat = kernels::flat(matrix_size);
inline constexpr Axis long_flat = kernels::flat(long_dims1.size());

template <class Distribution>
Buffer<typename Distribution::Value> random_buffer(Distribution distribution, std::size_t size,
                                                   Storage storage = Storage::device) {
  Buffer<typename Distribution::Value> buffer(size, storage);
  kernels::generate(on_device, distribution, input_seed, buffer.data(), size);
  return buffer;
}

/// Floats in [0, 1), std::int64_t from -10 to 10, or booleans as std::uint8_t.
template <class T>
Buffer<T> random_input(std::size_t size, Storage storage = Storage::device) {
  if constexpr (std::is_same_v<T, float>) {
    return random_buffer(kernels::UnitInterval{}, size, storage);
  } else if constexpr (std::is_same_v<T, std::uint8_t>) {
    return random_buffer(kernels::IntegerRange<T>{0, 1}, size, storage);
  } else {
    return random_buffer(kernels::IntegerRange<T>{-10, 10}, size, storage);
  }
}

/// Times `kernel(in, out)`, which reads `size` random floats and writes as many.
template <class Kernel>
void time_out_of_place(Timer& timer, std::size_t size, Storage storage, Kernel kernel) {
  const Buffer<float> in = random_input<float>(size, storage);
  Buffer<float> out(size, storage);
  timer.set_bytes(in.bytes() + out.bytes());
  timer.on_device([&] { kernel(in.data(), out.data()); });
}

}  // namespace benchgate::suite
