#pragma once

#include <string>

#include "app/cli/subcommands.hpp"

namespace benchgate::cli {

void add_repository_option(CLI::App& command, std::string& repository, const std::string& help);

/// The repository of a database that has just one; else empty.
std::string only_repository_in(const std::string& database);

}  // namespace benchgate::cli
