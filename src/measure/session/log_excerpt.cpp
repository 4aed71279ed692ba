#include "measure/session/log_excerpt.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "core/util/text.hpp"

namespace benchgate {

std::string log_excerpt(std::string_view log) {
  // As GCC, Clang, nvcc, ptxas, rustc, the linker, CMake and Go write them.
  static const RE2 error_line(
      R"((?m)^((?:.*(?:: |ptxas ))?(?:fatal )?error(?:\[\w+\]| #[\w-]+)? *:.*|.*: undefined reference to .*|CMake Error.*|\S+\.go:\d+:\d+: .*)$)",
      RE2::Latin1);
  constexpr std::size_t lines_before = 2;
  constexpr std::size_t lines_after = 8;
  const std::string plain = strip_colours(log);
  std::string tail = log_tail(plain);
  re2::StringPiece error;
  if (!RE2::PartialMatch(plain, error_line, &error)) return tail;

  const auto start = static_cast<std::size_t>(error.data() - plain.data());
  const std::string_view rest = trim(std::string_view(plain).substr(start));
  if (std::ranges::count(rest, '\n') < std::ranges::count(tail, '\n')) return tail;
  std::size_t begin = start;
  for (std::size_t i = 0; i < lines_before && begin > 1; ++i) begin = plain.rfind('\n', begin - 2) + 1;
  std::size_t end = start;
  for (std::size_t i = 0; i <= lines_after && end < plain.size(); ++i)
    end = std::min(plain.find('\n', end), plain.size() - 1) + 1;
  const std::string_view after = std::string_view(plain).substr(end);
  tail = log_tail(after);
  const bool skips_lines =
      std::ranges::count(trim(after), '\n') >= std::ranges::count(tail, '\n') && !tail.empty();
  return log_tail(std::string_view(plain).substr(begin, end - begin)) + (skips_lines ? "[…]\n" : "") + tail;
}

}  // namespace benchgate
