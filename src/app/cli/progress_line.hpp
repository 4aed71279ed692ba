#pragma once

#include <string>

#include "measure/session/session.hpp"

namespace benchgate::cli {

/// Progress on standard error. A terminal gets one line, redrawn, and wiped at the end. Anything else gets
/// a line for each change.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  ProgressSink sink() {
    return [this](const std::string& text) { show(text); };
  }

 private:
  void show(const std::string& text);

  std::string shown_;
};

}  // namespace benchgate::cli
