#include "core/model/result.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {

void add_reported_version(Versions& versions, std::string_view name, std::string_view version) {
  constexpr std::size_t longest = 40;
  if (versions.size() < limits::libraries)
    versions[abbreviate(printable(name), longest)] = abbreviate(printable(version), longest);
}

std::string sweep_name(std::string name, const Axes& axes) {
  for (const auto& [axis, value] : axes) {
    for (const char sign : {'=', ':'}) {
      const std::string part = '/' + axis + sign + value;
      if (const auto at = name.find(part); at != std::string::npos) name.erase(at, part.size());
    }
  }
  return name;
}

std::string library_changes(const Libraries& earlier, const Libraries& later) {
  std::set<std::string> phrases;
  for (const auto& [suite, versions] : later) {
    const auto before = earlier.find(suite);
    if (before == earlier.end()) continue;
    for (const auto& [name, version] : versions) {
      const auto old = before->second.find(name);
      if (old != before->second.end() && old->second != version)
        phrases.insert(fmt::format("{} {} → {}", name, old->second, version));
    }
  }
  return fmt::to_string(fmt::join(phrases, ", "));
}

}  // namespace benchgate
