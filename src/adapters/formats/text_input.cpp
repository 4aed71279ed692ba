#include "adapters/formats/text_input.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>
#include <utf8.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string from_utf16(std::string_view bytes, std::size_t high_byte) {
  if (bytes.size() % 2 != 0) throw InputError("it is UTF-16, and is cut short");
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < bytes.size(); ++i)
    units[i / 2] |=
        static_cast<char16_t>(static_cast<unsigned char>(bytes[i]) << (i % 2 == high_byte ? 8 : 0));
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw InputError("it is invalid UTF-16");
  }
}

/// An object's first key, a list's first object, or a Julia type. `[INFO]` and `{main}` in a log are none.
bool starts_document(std::string_view text) {
  constexpr std::string_view julia_type = "\"Benchmark";
  const auto skip_blanks = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  };
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const bool is_object = text.starts_with('{');
  text.remove_prefix(1);
  skip_blanks();
  if (!is_object && text.starts_with('[')) {
    text.remove_prefix(1);
    skip_blanks();
    return text.starts_with(julia_type);
  }
  return text.empty() || (!is_object && text.starts_with(julia_type)) ||
         text.starts_with(is_object ? '"' : '{') || text.starts_with(is_object ? '}' : ']');
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return from_utf16(std::string_view(bytes).substr(2), bytes.starts_with('\xFF') ? 1 : 0);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  // Tools copy names and messages as they come, in any encoding.
  return is_utf8(bytes) ? std::move(bytes) : utf8::replace_invalid(bytes);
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
