#include "core/system/sandbox.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// Named one by one, because /etc and /opt hold secrets too.
constexpr std::array system_paths{"/usr",
                                  "/opt/cuda",
                                  "/opt/nvidia",
                                  "/opt/rocm",
                                  "/opt/amdgpu",
                                  "/etc/alternatives",
                                  "/etc/ld.so.cache",
                                  "/etc/ld.so.conf",
                                  "/etc/ld.so.conf.d",
                                  "/etc/passwd",
                                  "/etc/group",
                                  "/etc/nsswitch.conf",
                                  "/etc/hosts",
                                  "/etc/resolv.conf",
                                  "/etc/localtime",
                                  "/etc/os-release",
                                  "/etc/debian_version",
                                  "/etc/ssl/certs",
                                  "/etc/ssl/openssl.cnf",
                                  "/etc/pki/tls/certs",
                                  "/etc/pki/ca-trust",
                                  "/etc/OpenCL",
                                  "/sys/bus",
                                  "/sys/class",
                                  "/sys/dev",
                                  "/sys/devices",
                                  "/sys/module"};

/// Links into /usr on most systems.
constexpr std::array root_folders{"/bin", "/sbin", "/lib", "/lib32", "/lib64"};

std::vector<fs::path> read_only_paths(const Confinement& confinement) {
  std::vector<fs::path> paths;
  std::error_code ignored;
  for (const char* path : system_paths) {
    if (!fs::exists(path, ignored)) continue;
    paths.emplace_back(path);
    // Programs find their libraries by the versioned name that /opt/rocm points to.
    if (const fs::path real = fs::canonical(path); real != path && real.parent_path() == "/opt")
      paths.push_back(real);
  }
  for (const char* path : root_folders) {
    if (fs::is_directory(fs::symlink_status(path))) paths.emplace_back(path);
  }
  paths.insert(paths.end(), confinement.toolchain.begin(), confinement.toolchain.end());
  return paths;
}

class BubblewrapArguments {
 public:
  void add(std::initializer_list<std::string> more) { words.insert(words.end(), more); }

  void add_toolchain(const Confinement& confinement) {
    const std::vector<fs::path> visible = read_only_paths(confinement);
    for (const fs::path& path : visible) add({"--ro-bind", path, path});
    for (const char* path : root_folders) {
      if (fs::is_symlink(path)) add({"--symlink", fs::read_symlink(path), path});
    }
    for (const std::string& secret : confinement.hidden) hide(secret, visible);
  }

  std::vector<std::string> words;

 private:
  void hide(const fs::path& secret, const std::vector<fs::path>& visible) {
    std::error_code missing;
    const fs::path real = fs::canonical(secret, missing);
    if (missing) return;
    for (const fs::path& path : visible) {
      const fs::path inner = real.lexically_relative(fs::weakly_canonical(path));
      if (*inner.begin() == "..") continue;
      const fs::path target = inner == "." ? path : path / inner;
      fs::is_directory(real) ? add({"--tmpfs", target}) : add({"--ro-bind", "/dev/null", target});
    }
  }
};

}  // namespace

Command confined(Command command, const Confinement& confinement) {
  BubblewrapArguments arguments;
  arguments.add(
      {"bwrap", "--unshare-all", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL", "--clearenv"});
  if (confinement.network) arguments.add({"--share-net"});
  arguments.add({"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", sandbox_home});
  arguments.add_toolchain(confinement);
  for (const fs::path& device : confinement.devices) arguments.add({"--dev-bind", device, device});
  for (const auto& [source, writable, target] : confinement.mounts)
    arguments.add({writable ? "--bind" : "--ro-bind", source, target.empty() ? source : target});
  if (!command.folder.empty())
    arguments.add({"--bind", command.folder, command.folder, "--chdir",
                   confinement.subfolder.empty() ? command.folder : command.folder / confinement.subfolder});
  command.environment.try_emplace("HOME", sandbox_home);
  for (const auto& [name, value] : command.environment) arguments.add({"--setenv", name, value});
  // The kernel ends the whole namespace before this first process counts as gone. The command is its child,
  // since a first process ignores signals.
  arguments.add({"--remount-ro", "/", "--", "/bin/sh", "-c", R"("$@"; exit $?)", "sandbox"});
  command.arguments.insert(command.arguments.begin(), arguments.words.begin(), arguments.words.end());
  command.environment.clear();
  command.stop_through_child = true;
  return command;
}

bool is_visible(const fs::path& path, const Confinement& confinement) {
  std::vector<fs::path> folders = read_only_paths(confinement);
  folders.insert(folders.end(), root_folders.begin(), root_folders.end());
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    const fs::path inner = path.lexically_relative(folder);
    return !inner.empty() && *inner.begin() != "..";
  });
}

std::optional<std::string> sandbox_problem() {
  if (!find_on_path("bwrap", environment_variable("PATH").value_or("")))
    return "bwrap is not on PATH; install the package bubblewrap";
  const Completion trial = run_process(confined(shell_command("true"), {}));
  if (trial.succeeded()) return std::nullopt;
  return fmt::format(
      "bwrap cannot start ({}); allow it user namespaces, which AppArmor, a container's seccomp "
      "profile or the sysctl user.max_user_namespaces may forbid",
      printable(trim(log_tail(trial.log))));
}

}  // namespace benchgate
