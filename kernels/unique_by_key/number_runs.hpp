#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/target.hpp"

namespace benchgate::kernels {

/// Makes input for unique_by_key: every key of run r is r, wrapped to the key's type. `ends` holds the
/// rising position after each run. Runs are cut off at `size`, and the last one reaches it.
template <class Key>
void number_runs(Gpu, const std::int64_t* ends, std::size_t runs, Key* keys, std::size_t size);

template <class Key>
void number_runs(Host, const std::int64_t* ends, std::size_t runs, Key* keys, std::size_t size) {
  std::size_t run = 0;
  for (std::size_t i = 0; i < size; ++i) {
    while (run + 1 < runs && static_cast<std::size_t>(ends[run]) <= i) ++run;
    keys[i] = static_cast<Key>(run);
  }
}

}  // namespace benchgate::kernels
