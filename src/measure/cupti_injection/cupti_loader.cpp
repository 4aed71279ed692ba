#include "measure/cupti_injection/cupti_loader.hpp"

#include <cstdlib>
#include <filesystem>

#include <dlfcn.h>

#include "measure/cupti_injection/libraries.hpp"

namespace benchgate::tracer {
namespace fs = std::filesystem;

std::vector<std::string> cupti_candidates() {
  if (const char* chosen = std::getenv("BENCHGATE_CUPTI"); chosen != nullptr && *chosen != 0) return {chosen};
  std::vector<fs::path> folders;
  for (const fs::path& file : loaded_libraries()) {
    const std::string name = file.filename();
    // Two copies in one process would fight over the driver.
    if (name.starts_with("libcupti.so")) return {file};
    // Conda and CUDA 13's wheels have one folder, and CUDA 12's wheels one for each library.
    if (name.starts_with("libcudart.so") || name.starts_with("libnvrtc.so"))
      folders.insert(folders.end(), {file.parent_path(), file.parent_path() / "../../cuda_cupti/lib"});
  }
  // An empty folder leaves the search to the loader.
  folders.emplace_back();
  const char* usual = "/usr/local/cuda";
  for (const char* toolkit : std::array<const char*, 4>{std::getenv("CUDA_HOME"), std::getenv("CUDA_PATH"),
                                                        std::getenv("CONDA_PREFIX"), usual}) {
    if (toolkit == nullptr) continue;
    for (const char* inner : {"extras/CUPTI/lib64", "lib64", "lib"})
      folders.push_back(fs::path(toolkit) / inner);
  }
  std::vector<std::string> files;
  for (const fs::path& folder : folders)
    files.insert(files.end(), {folder / "libcupti.so.13", folder / "libcupti.so.12"});
  return files;
}

std::optional<cupti::Functions> load_cupti(const std::string& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return std::nullopt;
  const auto bind = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
  };
  cupti::Functions functions{};
  const bool is_whole =
      bind(functions.version, "cuptiGetVersion") && bind(functions.describe, "cuptiGetResultString") &&
      bind(functions.subscribe, "cuptiSubscribe") && bind(functions.unsubscribe, "cuptiUnsubscribe") &&
      bind(functions.enable_domain, "cuptiEnableDomain") &&
      bind(functions.enable_callback, "cuptiEnableCallback") &&
      bind(functions.set_buffers, "cuptiActivityRegisterCallbacks") &&
      bind(functions.enable_records, "cuptiActivityEnable") &&
      bind(functions.next_record, "cuptiActivityGetNextRecord") &&
      bind(functions.count_dropped, "cuptiActivityGetNumDroppedRecords") &&
      bind(functions.flush, "cuptiActivityFlushAll") && bind(functions.timestamp, "cuptiGetTimestamp");
  // CUDA 12.0 has version 18. From CUDA 13 on, the version is the toolkit's, as in 130001.
  constexpr std::uint32_t oldest = 18;
  constexpr std::uint32_t too_new = 140'000;
  std::uint32_t version = 0;
  if (!is_whole || functions.version(&version) != cupti::success || version < oldest || version >= too_new)
    return std::nullopt;
  return functions;
}

}  // namespace benchgate::tracer
