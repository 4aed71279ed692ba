#include "kernels/common/sought.hpp"
#include "kernels/select/select.hpp"

namespace benchgate::kernels {

template <class T>
void find_all(Host, const T* in, std::size_t size, std::size_t* positions, std::size_t* count) {
  std::size_t found = 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (is_sought(in[i])) positions[found++] = i;
  }
  *count = found;
}

template void find_all(Host, const std::uint8_t*, std::size_t, std::size_t*, std::size_t*);
template void find_all(Host, const std::int64_t*, std::size_t, std::size_t*, std::size_t*);

void select_masked(Host, const float* in, const std::uint8_t* mask, std::size_t size, float* out,
                   std::size_t* count) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (mask[i] != 0) out[kept++] = in[i];
  }
  *count = kept;
}

}  // namespace benchgate::kernels
