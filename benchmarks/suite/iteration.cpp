#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"
#include "kernels/findfirst/findfirst.hpp"
#include "kernels/findmin/findmin.hpp"
#include "kernels/select/select.hpp"

namespace benchgate::suite {
namespace {

void time_scalar_reads(Timer& timer, Storage storage) {
  constexpr int reads = 10;
  const Buffer<float> in = random_input<float>(matrix_size, storage);
  timer.on_host([&] {
    for (int i = 0; i < reads; ++i) {
      float element = 0;
      copy_bytes(in.data() + i, &element, sizeof(element));
      synchronize();
    }
  });
}

void time_logical_indexing(Timer& timer, Storage storage) {
  const Buffer<float> in = random_input<float>(matrix_size, storage);
  const Buffer<std::uint8_t> mask = random_input<std::uint8_t>(matrix_size, storage);
  Buffer<float> out(matrix_size, storage);
  Buffer<std::size_t> count(1);
  timer.on_device([&] {
    kernels::select_masked(on_device, in.data(), mask.data(), matrix_size, out.data(), count.data());
  });
  timer.set_bytes(in.bytes() + mask.bytes() + count.to_vector().front() * sizeof(float));
}

template <class T>
void time_find_all(Timer& timer, Storage storage) {
  const Buffer<T> in = random_input<T>(matrix_size, storage);
  Buffer<std::size_t> positions(matrix_size, storage);
  Buffer<std::size_t> count(1);
  timer.on_device(
      [&] { kernels::find_all(on_device, in.data(), matrix_size, positions.data(), count.data()); });
  timer.set_bytes(in.bytes() + count.to_vector().front() * sizeof(std::size_t));
}

template <class T>
void time_find_first(Timer& timer, Storage storage) {
  const Buffer<T> in = random_input<T>(matrix_size, storage);
  Buffer<std::size_t> position(1);
  timer.on_device([&] { kernels::find_first(on_device, in.data(), matrix_size, position.data()); });
}

void add_find_min(const ArrayGroup& group, const std::string& shape, Axis axis) {
  group.add("iteration/findmin/" + shape, [axis](Timer& timer, Storage storage) {
    const Buffer<float> in = random_input<float>(axis.size(), storage);
    Buffer<kernels::Minimum> out(axis.lines(), storage);
    timer.set_bytes(in.bytes() + out.bytes());
    timer.on_device([&] { kernels::find_min(on_device, in.data(), out.data(), axis); });
  });
}

}  // namespace

const ArrayFamily iteration_family([](const ArrayGroup& group) {
  group.add("iteration/scalar", time_scalar_reads);
  group.add("iteration/logical", time_logical_indexing);
  group.add("iteration/findall/bool", time_find_all<std::uint8_t>);
  group.add("iteration/findall/int", time_find_all<std::int64_t>);
  group.add("iteration/findfirst/bool", time_find_first<std::uint8_t>);
  group.add("iteration/findfirst/int", time_find_first<std::int64_t>);
  add_find_min(group, "1d", matrix_flat);
  add_find_min(group, "2d", matrix_dims1);
});

}  // namespace benchgate::suite
