#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace benchgate {

inline constexpr int exit_bad_input = 2;
inline constexpr int exit_error = 3;

/// Runs a program's body, and turns what it throws into a message and an exit code.
int run_main(std::string_view program, const std::function<int()>& body);

/// Writes to standard output. Throws if the text does not arrive, as on a full disk.
void print_result(std::string text);

}  // namespace benchgate
