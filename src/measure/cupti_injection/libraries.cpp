#include "measure/cupti_injection/libraries.hpp"

#include <array>
#include <cctype>

#include <dlfcn.h>
#include <link.h>

namespace benchgate::tracer {

namespace fs = std::filesystem;

std::vector<fs::path> loaded_libraries() {
  std::vector<fs::path> files;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<fs::path>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

std::map<std::string, std::string> library_versions() {
  std::map<std::string, std::string> versions;
  for (const fs::path& file : loaded_libraries()) {
    for (const std::string title : {"cuBLAS", "cuDNN", "cuFFT", "cuSOLVER", "cuSPARSE"}) {
      std::string name = title;
      for (char& letter : name) letter = char(std::tolower(static_cast<unsigned char>(letter)));
      if (!file.filename().string().starts_with("lib" + name + ".so")) continue;
      void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD);
      void* function = library == nullptr ? nullptr : dlsym(library, (name + "GetProperty").c_str());
      if (function == nullptr) continue;
      // The major version, the minor one and the patch level.
      std::array<int, 3> parts{};
      for (std::size_t i = 0; i < parts.size(); ++i)
        reinterpret_cast<int (*)(int, int*)>(function)(int(i), &parts[i]);
      versions[title] =
          std::to_string(parts[0]) + '.' + std::to_string(parts[1]) + '.' + std::to_string(parts[2]);
    }
  }
  return versions;
}

}  // namespace benchgate::tracer
