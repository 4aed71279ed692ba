#pragma once

#include <stdexcept>

namespace benchgate {

/// Bad usage or bad input. The message names the place and the cause, and the exit code is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace benchgate
