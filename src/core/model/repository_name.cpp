#include "core/model/repository_name.hpp"

#include <algorithm>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

bool fits_in_name(unsigned char c) {
  return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
}

}  // namespace

bool is_repository_name(const std::string& name) {
  const auto parts = split(name, '/');
  return parts.size() == 2 && !name.ends_with('/') && std::ranges::all_of(parts, [](const std::string& part) {
           return part.find_first_not_of('.') != std::string::npos && std::ranges::all_of(part, fits_in_name);
         });
}

std::string local_repository_name(std::string folder) {
  std::ranges::replace_if(folder, [](unsigned char c) { return !fits_in_name(c); }, '-');
  return "local/" + folder;
}

std::optional<std::string> repository_name_in(std::string url) {
  if (url.find(':') == std::string::npos) return std::nullopt;
  if (url.ends_with(".git")) url.resize(url.size() - 4);
  const auto parts = split(replace_all(url, ":", "/"), '/');
  const std::string name = parts.size() < 3 ? "" : parts[parts.size() - 2] + '/' + parts.back();
  return is_repository_name(name) ? std::optional(name) : std::nullopt;
}

}  // namespace benchgate
