#include "formats/text_input.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/core.h>
#include <iconv.h>
#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "model/text.hpp"

namespace benchgate {
namespace {

std::string from_utf16(std::string bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw InputError("this system cannot read UTF-16");
  ::iconv(converter, &in, &in_left, &out, &out_left);
  ::iconv_close(converter);
  if (in_left > 0) throw InputError(fmt::format("invalid UTF-16 at byte {}", bytes.size() - in_left));
  text.resize(text.size() - out_left);
  return text;
}

/// An object's first key, or a list's first object. `[INFO]` and `{main}` in a log are neither.
bool starts_document(std::string_view text) {
  const auto skip_blanks = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  };
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const bool is_object = text.starts_with('{');
  text.remove_prefix(1);
  skip_blanks();
  return text.empty() || text.starts_with(is_object ? '"' : '{') || text.starts_with(is_object ? '}' : ']');
}

std::size_t document_start(std::string_view text) {
  for (std::size_t at = text.find_first_not_of(" \t\r\n"); at != std::string_view::npos;) {
    if (starts_document(text.substr(at))) return at;
    at = text.find_first_not_of(" \t\r\n", text.find_first_of("\r\n", at));
  }
  return std::string_view::npos;
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return from_utf16(std::move(bytes));
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

bool holds_json(std::string_view text) {
  return document_start(text) != std::string_view::npos;
}

Json embedded_json(std::string_view text) {
  const std::size_t start = document_start(text);
  if (start == std::string_view::npos) throw InputError("it holds no JSON");
  // Blank lines stand in for the log, so that errors give the line of the file.
  std::string padded(static_cast<std::size_t>(std::ranges::count(text.substr(0, start), '\n')), '\n');
  std::string_view rest = padded.empty() ? text : std::string_view(padded.append(text.substr(start)));
  if (padded.empty()) rest.remove_prefix(start);
  Json document = take_json(rest);
  if (holds_json(rest)) throw InputError("it holds more than one JSON document; give each its own file");
  return document;
}

}  // namespace benchgate
