#include "core/system/files.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "core/system/crypto.hpp"
#include "core/system/descriptor.hpp"
#include "core/system/process.hpp"
#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {

namespace {

std::string read_whole(const fs::path& path, std::size_t limit_bytes, bool plain_only) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", printable(path.string()), cause));
  };
  const auto too_large = [&] {
    return refuse(fmt::format("larger than the limit of {} MiB", limit_bytes / limits::mebibyte));
  };
  const Descriptor file(
      ::open(path.c_str(), O_RDONLY | O_CLOEXEC | (plain_only ? O_NOFOLLOW | O_NONBLOCK : 0)));
  if (!file) throw refuse(plain_only && errno == ELOOP ? "not a plain file" : std::strerror(errno));
  std::string contents;
  if (struct stat status{}; ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode)) {
    if (std::size_t(status.st_size) > limit_bytes) throw too_large();
    contents.reserve(std::size_t(status.st_size));
  } else if (plain_only) {
    throw refuse("not a plain file");
  }
  std::array<char, 65'536> buffer{};
  while (const auto count = ::read(file.get(), buffer.data(), buffer.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw refuse(std::strerror(errno));
    contents.append(buffer.data(), static_cast<std::size_t>(count));
    if (contents.size() > limit_bytes) throw too_large();
  }
  return contents;
}

/// If it fails, errno says why.
bool write_whole(const Descriptor& file, std::string_view contents) {
  while (!contents.empty()) {
    const auto count = ::write(file.get(), contents.data(), contents.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    contents.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit_bytes) {
  return read_whole(path, limit_bytes, false);
}

std::string read_plain_file(const fs::path& path, std::size_t limit_bytes) {
  return read_whole(path, limit_bytes, true);
}

void write_file_atomically(const fs::path& path, std::string_view contents) {
  const std::string draft = fmt::format("{}.{}.tmp", path.string(), ::syscall(SYS_gettid));
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) throw_errno("cannot write " + path.string());
  if (write_whole(file, contents) && ::rename(draft.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  ::unlink(draft.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
}

void remove_tree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  // These cope with any depth, and follow no link below the top.
  if (!fs::is_symlink(path)) run_process({.arguments = {"chmod", "-R", "u+rwX", "--", path}});
  run_tool({"rm", "-rf", "--", path});
}

void copy_tree(const fs::path& from, const fs::path& to) {
  run_tool({"cp", "-RPT", "--preserve=mode,timestamps,links", "--reflink=auto", "--", from, to});
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::map<std::string, std::string> process_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const auto sign = text.find('='); sign != std::string_view::npos)
      variables.emplace(text.substr(0, sign), text.substr(sign + 1));
  }
  return variables;
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path user_folder(const char* xdg_variable, const char* default_in_home) {
  if (const auto base = environment_variable(xdg_variable)) return fs::absolute(*base) / "benchgate";
  if (const auto home = environment_variable("HOME")) return fs::path(*home) / default_in_home / "benchgate";
  throw InputError(fmt::format("set HOME or {}, so that benchgate has a folder to work in", xdg_variable));
}

std::string folder_name_for(const fs::path& path) {
  // Builds happen below this folder, and many build systems trip over spaces and quotes.
  std::string name = path.filename().string().substr(0, 40);
  for (char& c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0) c = '-';
  }
  return name + '-' + sha256_hex(path.string()).substr(0, 8);
}

std::optional<fs::path> find_on_path(const std::string& program, const std::string& search_path) {
  const auto runnable = [](const fs::path& path) {
    std::error_code ignored;
    return ::access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored);
  };
  if (program.find('/') != std::string::npos) {
    return runnable(program) ? std::optional(fs::absolute(program)) : std::nullopt;
  }
  for (const fs::path folder : split(search_path, ':')) {
    if (runnable(folder / program)) return fs::absolute(folder / program);
  }
  return std::nullopt;
}

std::string host_name() {
  std::array<char, 256> name{};
  if (::gethostname(name.data(), name.size() - 1) != 0) throw_errno("cannot read the host name");
  return name.data();
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "benchgate-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_errno("cannot create " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace benchgate
