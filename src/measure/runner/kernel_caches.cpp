#include "measure/runner/kernel_caches.hpp"

#include <fmt/core.h>

#include "core/util/text.hpp"

namespace benchgate {

std::string kernel_cache_exports(const fs::path& lasting, const fs::path& temporary) {
  std::string exports = "export";
  const auto add = [&](const char* variable, const fs::path& folder) {
    exports += fmt::format(" {}={}", variable, shell_quote(folder.string()));
  };
  add("TRITON_CACHE_DIR", lasting / "triton");
  add("TORCH_EXTENSIONS_DIR", lasting / "extensions");
  add("WARP_CACHE_PATH", lasting / "warp");
  add("FLASHINFER_WORKSPACE_BASE", lasting / "flashinfer");
  // These may not notice a change in a header, or in a function that another file has.
  add("CUPY_CACHE_DIR", temporary / "cupy");
  add("NUMBA_CACHE_DIR", temporary / "numba");
  add("TILELANG_CACHE_DIR", temporary / "tilelang");
  add("DG_JIT_CACHE_DIR", temporary / "deep_gemm");
  add("CUTE_DSL_CACHE_DIR", temporary / "cute");
  add("FLASH_ATTENTION_CUTE_DSL_CACHE_DIR", temporary / "flash_attention");
  // These hold their autotuners' choices, which one run must not inherit from another.
  add("TORCHINDUCTOR_CACHE_DIR", temporary / "inductor");
  add("JAX_COMPILATION_CACHE_DIR", temporary / "jax");
  // Whatever is cached is not compiled again in a round. A stored choice, though, would be the same lucky or
  // unlucky one in every round.
  return exports +
         " FLASH_ATTENTION_CUTE_DSL_CACHE_ENABLED=1 JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS=0 "
         "TRITON_CACHE_AUTOTUNING=0 TILELANG_AUTO_TUNING_DISABLE_CACHE=1; ";
}

}  // namespace benchgate
