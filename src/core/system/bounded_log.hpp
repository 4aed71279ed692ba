#pragma once

#include <string>
#include <string_view>

#include "core/util/limits.hpp"

namespace benchgate {

/// Keeps the start and the end of a stream, where the first error and the last one are.
class BoundedLog {
 public:
  explicit BoundedLog(std::size_t limit_bytes = 16 * limits::mebibyte) : half_(limit_bytes / 2) {}

  void append(std::string_view text);
  std::string text() const;

 private:
  std::size_t half_;
  std::size_t total_ = 0;
  std::string head_;
  std::string tail_;
};

}  // namespace benchgate
