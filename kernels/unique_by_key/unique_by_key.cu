#include "kernels/unique_by_key/unique_by_key.cuh"

namespace benchgate::kernels {

#define INSTANTIATE(Key, Value)                                                                   \
  template void unique_by_key(Gpu, Pairs<const Key, const Value>, std::size_t, Pairs<Key, Value>, \
                              std::size_t*);
FOR_EACH_PAIR_TYPE(INSTANTIATE)

}  // namespace benchgate::kernels
