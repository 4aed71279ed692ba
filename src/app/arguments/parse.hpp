#pragma once

#include <CLI/CLI.hpp>

namespace benchgate {

/// False if the arguments asked only for --help, --version or --man-page, which has then been printed.
/// Bad usage throws InputError.
bool parse_command_line(CLI::App& program, int argc, char** argv);

}  // namespace benchgate
