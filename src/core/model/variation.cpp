#include "core/model/variation.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {

Variation parse_variation(const std::string& text) {
  const std::size_t equals = text.find('=');
  Variation variation{text.substr(0, equals)};
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (equals == 0 || equals == std::string::npos || !std::ranges::all_of(variation.name, fits) ||
      std::isdigit(static_cast<unsigned char>(text.front())) != 0)
    throw InputError("give a variable's name and its values, as in TRITON=3.3.1,3.4.0");
  std::string value;
  for (const char c : text.substr(equals + 1)) {
    if (c != ',') {
      value += c;
    } else if (value.ends_with('\\')) {
      value.back() = c;
    } else {
      variation.values.emplace_back(trim(std::exchange(value, "")));
    }
  }
  variation.values.emplace_back(trim(value));
  if (variation.values.size() < 2) throw InputError("give at least two values, with a comma between them");
  if (std::set(variation.values.begin(), variation.values.end()).size() < variation.values.size())
    throw InputError("one value is given twice");
  return variation;
}

}  // namespace benchgate
