#include "measure/machine_code/dump_text.hpp"

#include <algorithm>
#include <charconv>

#include "core/util/text.hpp"

namespace benchgate::machine_code {
namespace {

std::uint64_t leading_number(std::string_view text, int base) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

}  // namespace

std::string_view take_until(std::string_view& text, std::string_view marker) {
  const std::string_view part = text.substr(0, text.find(marker));
  text.remove_prefix(std::min(text.size(), part.size() + marker.size()));
  return part;
}

std::string_view take_line(std::string_view& text) {
  return take_until(text, "\n");
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!(line = trim(line)).empty()) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
    line.remove_prefix(words.back().size());
  }
  return words;
}

bool skip_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view after(std::string_view text, std::string_view marker) {
  const auto at = text.find(marker);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + marker.size());
}

std::uint64_t leading_hex(std::string_view text) {
  text = trim(text);
  skip_prefix(text, "0x");
  return leading_number(text, 16);
}

std::uint64_t leading_decimal(std::string_view text) {
  return leading_number(trim(text), 10);
}

std::uint64_t digest(std::string_view bytes, std::uint64_t seed) {
  // FNV-1a.
  for (const char byte : bytes) seed = (seed ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return seed;
}

}  // namespace benchgate::machine_code
