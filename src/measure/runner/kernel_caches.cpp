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
  add("TORCHINDUCTOR_CACHE_DIR", lasting / "inductor");
  add("TORCH_EXTENSIONS_DIR", lasting / "extensions");
  add("WARP_CACHE_PATH", lasting / "warp");
  // These may not notice a change in a header, or in a function that another file has.
  add("CUPY_CACHE_DIR", temporary / "cupy");
  add("NUMBA_CACHE_DIR", temporary / "numba");
  // A stored choice would be the same lucky or unlucky one in every round.
  return exports + " TRITON_CACHE_AUTOTUNING=0; ";
}

}  // namespace benchgate
