#pragma once

#include <string>
#include <vector>

namespace benchgate {

/// What `--vary` was given: an environment variable, and its values in order.
struct Variation {
  std::string name;
  std::vector<std::string> values;

  std::string setting(std::size_t place) const { return name + '=' + values.at(place); }
};

/// Reads NAME=V1,V2,... in which a value's own comma has a backslash before it. Throws InputError.
Variation parse_variation(const std::string& text);

}  // namespace benchgate
