#pragma once

#include <string>

#include <regex.h>

namespace benchgate::detail {

/// Google Benchmark's filter: a POSIX extended expression, negated by a leading '-'; empty or "all" for all.
class Filter {
 public:
  /// Throws std::invalid_argument if the expression is malformed.
  explicit Filter(const std::string& filter);
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  ~Filter();

  bool selects(const std::string& name) const;

 private:
  // Not std::regex, which refuses needless escapes such as "\!" and overflows on long lists of names.
  regex_t expression_{};
  bool negated_;
};

}  // namespace benchgate::detail
