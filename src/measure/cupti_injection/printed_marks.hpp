#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <fcntl.h>
#include <unistd.h>

namespace benchgate::tracer {

/// Counts a text that a harness prints once for each benchmark, which tells the benchmark that is under way.
/// Standard output must be a file.
class PrintedMarks {
 public:
  explicit PrintedMarks(std::string mark) : mark_(std::move(mark)) {}

  bool is_watching() const { return !mark_.empty(); }

  std::size_t count() {
    const off_t end = is_watching() ? lseek(STDOUT_FILENO, 0, SEEK_CUR) : 0;
    if (end <= read_) return count_;
    // The program's own descriptor can only write.
    if (file_ < 0) file_ = open("/proc/self/fd/1", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    std::array<char, 4096> chunk{};
    for (ssize_t size = 0; read_ < end && (size = pread(file_, chunk.data(), chunk.size(), read_)) > 0;
         read_ += size) {
      unsearched_.append(chunk.data(), std::size_t(size));
      for (std::size_t at = 0; (at = unsearched_.find(mark_)) != std::string::npos; ++count_)
        unsearched_.erase(0, at + mark_.size());
      unsearched_.erase(0, unsearched_.size() - std::min(unsearched_.size(), mark_.size()));
    }
    return count_;
  }

 private:
  std::string mark_;
  int file_ = -1;
  off_t read_ = 0;
  /// The end of what was read, which may be the start of a mark.
  std::string unsearched_;
  std::size_t count_ = 0;
};

}  // namespace benchgate::tracer
