#include "measure/cupti_injection/loaded_code.hpp"

#include <cstring>
#include <fstream>
#include <vector>

#include <elf.h>

namespace benchgate::tracer {
namespace {

/// Code that is compiled at run time has a few kernels in a cubin. Larger ones come from libraries.
constexpr std::size_t largest_cubin = std::size_t{4} << 20U;
constexpr std::size_t most_cubin_bytes = std::size_t{64} << 20U;

constexpr std::hash<std::string_view> hash_of;

std::string_view bytes_at(std::string_view file, std::uint64_t offset, std::uint64_t size) {
  return offset > file.size() ? std::string_view() : file.substr(offset, size);
}

/// All zero if the file is too short.
template <typename Header>
Header header_at(std::string_view file, std::uint64_t offset) {
  Header header{};
  const std::string_view bytes = bytes_at(file, offset, sizeof header);
  if (bytes.size() == sizeof header) std::memcpy(&header, bytes.data(), bytes.size());
  return header;
}

/// Their names and contents.
std::vector<std::pair<std::string_view, std::string_view>> sections_of(std::string_view file) {
  if (!file.starts_with(ELFMAG)) return {};
  const auto elf = header_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::uint64_t i) {
    return header_at<Elf64_Shdr>(file, elf.e_shoff + i * elf.e_shentsize);
  };
  const std::string_view names =
      bytes_at(file, section(elf.e_shstrndx).sh_offset, section(elf.e_shstrndx).sh_size);
  std::vector<std::pair<std::string_view, std::string_view>> sections;
  for (std::uint64_t i = 0; i < elf.e_shnum; ++i) {
    const std::string_view name = bytes_at(names, section(i).sh_name, names.size());
    sections.emplace_back(name.substr(0, name.find('\0')),
                          bytes_at(file, section(i).sh_offset, section(i).sh_size));
  }
  return sections;
}

}  // namespace

void LoadedCode::add(std::string_view cubin) {
  constexpr std::string_view prefix = ".text.";
  ++count_;
  for (const auto& [name, contents] : sections_of(cubin)) {
    if (name.starts_with(prefix))
      by_symbol_[hash_of(name.substr(prefix.size()))] = {hash_of(contents) >> 1U, count_};
  }
  if (cubin.size() > largest_cubin) return;
  bytes_ += cubins_.emplace(count_, cubin).first->second.size();
  for (; bytes_ > most_cubin_bytes; cubins_.erase(cubins_.begin())) bytes_ -= cubins_.begin()->second.size();
}

Code LoadedCode::latest(std::string_view symbol) const {
  const auto found = by_symbol_.find(hash_of(symbol));
  return found == by_symbol_.end() ? Code{} : found->second;
}

Code LoadedCode::of_function(const void* handle, std::string_view symbol) {
  Code& code = by_handle_[{handle, hash_of(symbol)}];
  if (code.hash == 0) code = latest(symbol);
  return code;
}

void LoadedCode::write(const std::filesystem::path& folder, const std::set<std::uint32_t>& cubins) const {
  for (const auto& [number, cubin] : cubins_) {
    if (cubins.contains(number))
      std::ofstream(folder / (std::to_string(number) + ".cubin"), std::ios::binary) << cubin;
  }
}

}  // namespace benchgate::tracer
