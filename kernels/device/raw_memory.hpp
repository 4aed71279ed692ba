#pragma once

#include <cstddef>

#include "benchgate/buffer.hpp"

namespace benchgate::detail {

/// Asks the back end for memory. Null when there is too little; other failures throw.
void* allocate_raw(std::size_t bytes, Storage storage);

/// Waits for work that may still use the memory.
void free_raw(void* memory, Storage storage) noexcept;

}  // namespace benchgate::detail
