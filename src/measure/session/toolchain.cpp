#include "measure/session/toolchain.hpp"

#include <set>

#include <fmt/core.h>

#include "core/system/process.hpp"
#include "core/util/text.hpp"

namespace benchgate {

namespace {

constexpr std::array compiler_variables{"CC",
                                        "CXX",
                                        "CUDACXX",
                                        "CUDAARCHS",
                                        "HIPCXX",
                                        "CFLAGS",
                                        "CXXFLAGS",
                                        "CUDAFLAGS",
                                        "HIPFLAGS",
                                        "LDFLAGS",
                                        "RUSTFLAGS",
                                        "GOFLAGS",
                                        "NVCC_PREPEND_FLAGS",
                                        "NVCC_APPEND_FLAGS",
                                        "TORCH_CUDA_ARCH_LIST",
                                        "CMAKE_PREFIX_PATH",
                                        "CUDA_HOME",
                                        "ROCM_PATH"};

std::string file_stamp(const fs::path& path) {
  return fmt::format("{} {} {}\n", fs::canonical(path).string(), fs::file_size(path),
                     fs::last_write_time(path).time_since_epoch().count());
}

/// A shim such as rustup's, juliaup's or pyenv's stays the same when what it runs is upgraded.
std::string versions_of(const std::vector<fs::path>& programs, Environment environment) {
  std::string script;
  for (const fs::path& program : programs)
    script += shell_quote(fs::absolute(program).string()) +
              (program.filename() == "go" ? " version" : " --version") + " 2>/dev/null\n";
  Command command = shell_command(script);
  // Away from any project, whose files could choose what a shim runs.
  command.folder = "/";
  command.environment = std::move(environment);
  command.environment["RUSTUP_AUTO_INSTALL"] = "0";
  command.timeout = std::chrono::minutes(1);
  return run_process(command).output;
}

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
  std::vector<std::string> programs{"cc",     "c++",
                                    "gcc",    "g++",
                                    "clang",  "clang++",
                                    "nvcc",   "/usr/local/cuda/bin/nvcc",
                                    "hipcc",  "/opt/rocm/bin/hipcc",
                                    "cmake",  "julia",
                                    "rustc",  "go",
                                    "python3"};
  // Such as "ccache g++ -m64".
  for (const char* name : {"CC", "CXX", "CUDACXX", "HIPCXX"}) {
    for (const std::string& word : split(variable(name), ' ')) {
      if (!word.empty() && !word.starts_with('-')) programs.push_back(word);
    }
  }
  std::vector<fs::path> first_on_path;
  for (const std::string& program : programs) {
    if (const auto path = find_on_path(program, variable("PATH"))) first_on_path.push_back(*path);
    // ccache's links stand before the compilers that they run.
    for (const std::string& folder : split(variable("PATH"), ':')) {
      if (const auto path = find_on_path(program, folder)) fingerprint += file_stamp(*path);
    }
  }
  // A project can pin one of rustup's toolchains other than the default.
  const fs::path rustup = variable("RUSTUP_HOME").empty() ? fs::path(variable("HOME")) / ".rustup"
                                                          : fs::path(variable("RUSTUP_HOME"));
  std::error_code absent;
  for (const fs::path& toolchain :
       std::set<fs::path>(fs::directory_iterator(rustup / "toolchains", absent), fs::directory_iterator{})) {
    if (fs::exists(toolchain / "bin/rustc")) fingerprint += file_stamp(toolchain / "bin/rustc");
  }
  return fingerprint + versions_of(first_on_path, environment);
}

}  // namespace benchgate
