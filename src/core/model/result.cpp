#include "core/model/result.hpp"

namespace benchgate {

std::string sweep_name(std::string name, const Axes& axes) {
  for (const auto& [axis, value] : axes) {
    for (const char sign : {'=', ':'}) {
      const std::string part = '/' + axis + sign + value;
      if (const auto at = name.find(part); at != std::string::npos) name.erase(at, part.size());
    }
  }
  return name;
}

}  // namespace benchgate
