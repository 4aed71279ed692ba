#include <cstdio>
#include <stdexcept>

#include "benchmarks/suite/probe/compile.hpp"

namespace benchgate::suite {

void compile_at_run_time() {
  std::FILE* compiler = popen("'" HOST_COMPILER "' -x c++ -O2 -c -o /dev/null -", "w");
  if (compiler == nullptr) throw std::runtime_error("cannot start " HOST_COMPILER);
  std::fputs("void scale(float* x, int size) { for (int i = 0; i < size; ++i) x[i] *= 2; }\n", compiler);
  if (pclose(compiler) != 0) throw std::runtime_error(HOST_COMPILER " failed");
}

}  // namespace benchgate::suite
