#include "session/toolchain.hpp"

#include <fmt/core.h>

#include "system/files.hpp"

namespace benchgate {

namespace {

constexpr std::array compiler_variables{
    "CC",       "CXX",     "CUDACXX",   "CUDAARCHS",         "HIPCXX",    "CFLAGS",   "CXXFLAGS", "CUDAFLAGS",
    "HIPFLAGS", "LDFLAGS", "RUSTFLAGS", "CMAKE_PREFIX_PATH", "CUDA_HOME", "ROCM_PATH"};

}  // namespace

Environment toolchain_environment() {
  Environment environment;
  const auto inherit = [&](const char* name) {
    if (const auto value = environment_variable(name)) environment[name] = *value;
  };
  for (const char* name : compiler_variables) inherit(name);
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "LANG", "TZ"}) inherit(name);
  return environment;
}

std::string toolchain_fingerprint(const Environment& environment) {
  const auto variable = [&](const char* name) {
    const auto set = environment.find(name);
    return set != environment.end() ? set->second : environment_variable(name).value_or("");
  };
  std::string fingerprint;
  for (const auto& [name, value] : environment) {
    if (!name.ends_with("_VISIBLE_DEVICES")) fingerprint += fmt::format("{}={}\n", name, value);
  }
  for (const char* name : compiler_variables) fingerprint += fmt::format("{}={}\n", name, variable(name));
  // Asking each for its version would take seconds; an upgrade always replaces the file.
  for (const std::string& program : std::initializer_list<std::string>{
           variable("CC"), variable("CXX"), variable("CUDACXX"), "cc", "c++", "clang++", "nvcc",
           "/usr/local/cuda/bin/nvcc", "hipcc", "/opt/rocm/bin/hipcc", "cmake", "julia", "rustc", "go"}) {
    if (const auto path = find_on_path(program, variable("PATH"))) {
      fingerprint += fmt::format("{} {} {}\n", fs::canonical(*path).string(), fs::file_size(*path),
                                 fs::last_write_time(*path).time_since_epoch().count());
    }
  }
  return fingerprint;
}

}  // namespace benchgate
