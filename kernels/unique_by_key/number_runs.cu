#include "kernels/common/grid.cuh"
#include "kernels/unique_by_key/number_runs.hpp"
#include "kernels/unique_by_key/unique_by_key.hpp"

namespace benchgate::kernels {

constexpr std::size_t threads_per_run = 4;

template <class Key>
__global__ void number_runs_kernel(const std::int64_t* ends, std::size_t runs, Key* keys, std::size_t size) {
  for (std::size_t index = thread_index(); index < runs * threads_per_run; index += thread_count()) {
    const std::size_t run = index / threads_per_run;
    const std::size_t begin = run > 0 ? ends[run - 1] : 0;
    const std::size_t end = run + 1 < runs ? smaller<std::size_t>(ends[run], size) : size;
    for (std::size_t i = begin + index % threads_per_run; i < end; i += threads_per_run) {
      keys[i] = static_cast<Key>(run);
    }
  }
}

template <class Key>
void number_runs(Gpu, const std::int64_t* ends, std::size_t runs, Key* keys, std::size_t size) {
  launch(number_runs_kernel<Key>, blocks_for(runs * threads_per_run), block_threads, ends, runs, keys, size);
}

#define INSTANTIATE(Key, Value) \
  template void number_runs<Key>(Gpu, const std::int64_t*, std::size_t, std::add_pointer_t<Key>, std::size_t);
FOR_EACH_KEY_TYPE(INSTANTIATE, void)

}  // namespace benchgate::kernels
