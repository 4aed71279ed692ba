#include "app/cli/progress_line.hpp"

#include <cstdio>

#include <unistd.h>

#include "core/system/job_log.hpp"
#include "core/system/terminal.hpp"
#include "core/util/text.hpp"

namespace benchgate::cli {
namespace {

constexpr const char* wipe_line = "\r\x1b[K";

}  // namespace

ProgressLine::~ProgressLine() {
  if (!shown_.empty() && terminal_width(STDERR_FILENO)) std::fputs(wipe_line, stderr);
}

void ProgressLine::show(const std::string& text) {
  const auto width = terminal_width(STDERR_FILENO);
  const std::string line = printable(width ? abbreviate(text, *width - 1) : text);
  if (line == shown_) return;
  shown_ = line;
  print_message(width ? wipe_line + line : line + '\n');
}

}  // namespace benchgate::cli
