#include "benchmarks/suite/family.hpp"
#include "benchmarks/suite/inputs.hpp"

namespace benchgate::suite {
namespace {

constexpr std::size_t matrix_bytes = matrix_size * sizeof(float);

void copy_matrix_and_wait(const float* from, float* to) {
  copy_bytes(from, to, matrix_bytes);
  synchronize();
}

void time_allocating_copy(Timer& timer, Storage storage) {
  const Buffer<float> in = random_input<float>(matrix_size, storage);
  timer.set_bytes(2 * matrix_bytes);
  timer.on_host([&] { copy_matrix_and_wait(in.data(), Buffer<float>(matrix_size, storage).data()); });
}

void time_upload(Timer& timer, Storage storage) {
  const std::vector<float> in = random_input<float>(matrix_size).to_vector();
  Buffer<float> out(matrix_size, storage);
  timer.set_bytes(matrix_bytes);
  timer.on_host([&] { copy_matrix_and_wait(in.data(), out.data()); });
}

void time_download(Timer& timer, Storage storage) {
  const Buffer<float> in = random_input<float>(matrix_size, storage);
  std::vector<float> out(matrix_size);
  timer.set_bytes(matrix_bytes);
  timer.on_host([&] { copy_matrix_and_wait(in.data(), out.data()); });
}

void time_copy_between_buffers(Timer& timer, Storage storage) {
  const Buffer<float> in = random_input<float>(matrix_size, storage);
  Buffer<float> out(matrix_size, storage);
  timer.set_bytes(2 * matrix_bytes);
  if (storage == Storage::device) {
    timer.on_device([&] { copy_bytes(in.data(), out.data(), matrix_bytes); });
  } else {
    // Between two pinned buffers the runtime waits for the stream and copies on the CPU.
    timer.on_host([&] { copy_matrix_and_wait(in.data(), out.data()); });
  }
}

}  // namespace

const ArrayFamily copy_family([](const ArrayGroup& group) {
  group.add("copy", time_allocating_copy);
  group.add("copyto!/cpu_to_gpu", time_upload);
  group.add("copyto!/gpu_to_cpu", time_download);
  group.add("copyto!/gpu_to_gpu", time_copy_between_buffers);
});

}  // namespace benchgate::suite
