#include <algorithm>

#include "kernels/common/sought.hpp"
#include "kernels/findfirst/findfirst.hpp"

namespace benchgate::kernels {

template <class T>
void find_first(Host, const T* in, std::size_t size, std::size_t* position) {
  const T* found = std::find_if(in, in + size, [](T element) { return is_sought(element); });
  *position = found == in + size ? not_found : static_cast<std::size_t>(found - in);
}

template void find_first(Host, const std::uint8_t*, std::size_t, std::size_t*);
template void find_first(Host, const std::int64_t*, std::size_t, std::size_t*);

}  // namespace benchgate::kernels
