#include "core/system/bounded_log.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace benchgate {

void BoundedLog::append(std::string_view text) {
  total_ += text.size();
  const std::size_t room = std::min(half_ - head_.size(), text.size());
  head_ += text.substr(0, room);
  tail_ += text.substr(room);
  // Trimming only at twice the size keeps appending linear.
  if (tail_.size() > 2 * half_) tail_.erase(0, tail_.size() - half_);
}

std::string BoundedLog::text() const {
  if (total_ <= 2 * half_) return head_ + tail_;
  return fmt::format("{}\n[{} bytes left out]\n{}", head_, total_ - 2 * half_,
                     std::string_view(tail_).substr(tail_.size() - half_));
}

}  // namespace benchgate
