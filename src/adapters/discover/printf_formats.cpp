#include "adapters/discover/printf_formats.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <re2/re2.h>

#include "adapters/formats/line_parts.hpp"
#include "adapters/formats/pattern_suggestion.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

std::string without_comments(std::string code) {
  static const RE2 string_or_comment(R"(("(?:[^"\\\n]|\\.)*"|'\\?"')|//[^\n]*|/\*(?s:.*?)\*/)");
  RE2::GlobalReplace(&code, string_or_comment, R"(\1)");
  return code;
}

/// Each line of each call's format.
std::vector<std::string> printf_lines(const std::string& code) {
  static const RE2 call(
      R"(\b(?:printf\s*\(|fprintf\s*\(\s*std(?:out|err)\s*,)((?:\s*"(?:[^"\\\n]|\\.)*")+))");
  static const RE2 literal(R"re(\s*"((?:[^"\\]|\\.)*)")re");
  static const RE2 colour(R"(\\(?:033|x1[bB]|e)\[[\d;]*m)");
  static const RE2 escape(R"(\\(.))");
  std::vector<std::string> lines;
  re2::StringPiece rest(code);
  for (re2::StringPiece literals; RE2::FindAndConsume(&rest, call, &literals);) {
    std::string format;
    for (std::string piece; RE2::Consume(&literals, literal, &piece);) format += piece;
    RE2::GlobalReplace(&format, colour, "");
    format = replace_all(replace_all(replace_all(format, "\\n", "\n"), "\\r", "\n"), "\\t", " ");
    RE2::GlobalReplace(&format, escape, R"(\1)");
    std::ranges::move(split(format, '\n'), std::back_inserter(lines));
  }
  return lines;
}

/// What the format might print: one line, and another for each parameter with that one changed.
std::string sample_output(const std::string& format) {
  static const RE2 conversion(R"((.*?)%[-+ #0']*[\d*]*(?:\.[\d*]*)?[hlLzjt]*([a-zA-Z%]))");
  std::vector<std::string> lines{""};
  re2::StringPiece rest(format);
  for (std::string before, letter; RE2::Consume(&rest, conversion, &before, &letter);) {
    const bool is_integer = letter.find_first_of("diu") != std::string::npos;
    const bool is_fraction = letter.find_first_of("fFeEgG") != std::string::npos;
    const std::string changed = lines.front() + before + (is_integer ? "64" : "other");
    const std::string usual = letter == "%" ? "%" : is_fraction ? "1.5" : is_integer ? "32" : "word";
    for (std::string& line : lines) line += before + usual;
    if (!is_fraction && letter != "%") lines.push_back(changed);
  }
  std::string output;
  for (const std::string& line : lines) output += line + std::string(rest.data(), rest.size()) + '\n';
  return output;
}

/// A program may time the code that checks its kernels, once, and that is not what it is about.
bool times_only_reference(const std::string& format) {
  return names_reference(format.substr(0, format.find('%'))) &&
         names_reference(format.substr(0, format.rfind('%')));
}

}  // namespace

std::optional<std::string> pattern_for_printf_calls(const std::string& code) {
  constexpr std::size_t longest_format = 300;
  std::string output;
  std::set<std::string> seen;
  for (const std::string& format : printf_lines(without_comments(code))) {
    if (format.size() > longest_format || format.find('%') == std::string::npos ||
        times_only_reference(format) || !seen.insert(format).second)
      continue;
    output += sample_output(format);
  }
  const auto suggestion = suggest_pattern(output);
  return suggestion && suggestion->has_unit ? std::optional(suggestion->pattern) : std::nullopt;
}

}  // namespace benchgate
