#include "formats/text_input.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/core.h>
#include <iconv.h>
#include <re2/re2.h>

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

}  // namespace

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return from_utf16(std::move(bytes));
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

std::string clean_text(std::string bytes) {
  std::string text = decode_text(std::move(bytes));
  if (text.find('\x1b') != std::string::npos) text = strip_colours(text);
  if (text.find('\r') != std::string::npos) {
    static const RE2 line_end(R"(\r+\n?)");
    RE2::GlobalReplace(&text, line_end, "\n");
  }
  if (text.size() > 10 && text[10] == 'T') {
    static const RE2 actions_timestamp(R"((?m)^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z )");
    RE2::GlobalReplace(&text, actions_timestamp, "");
  }
  return text;
}

bool skip_to_json(std::string_view& text) {
  for (std::size_t at = text.find_first_not_of(" \t\n"); at != std::string_view::npos;) {
    if (starts_document(text.substr(at))) {
      text.remove_prefix(at);
      return true;
    }
    at = text.find_first_not_of(" \t\n", text.find('\n', at));
  }
  return false;
}

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const auto end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

void refuse_line(const Lines& lines, std::size_t index, std::string_view cause) {
  throw InputError(
      fmt::format(R"(line {}: {}: "{}")", index + 1, cause, printable(abbreviate(trim(lines[index]), 80))));
}

}  // namespace benchgate
