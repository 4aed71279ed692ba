#pragma once

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>
#include <sys/wait.h>
#include <unistd.h>

namespace benchgate {

struct Outcome {
  int status = -1;
  std::string output;      ///< Standard output and error.
  nlohmann::json results;  ///< What --benchmark_out got, or null.

  std::vector<std::string> lines() const {
    std::vector<std::string> all;
    std::istringstream text(output);
    for (std::string line; std::getline(text, line);) all.push_back(line);
    return all;
  }
};

/// Runs a program that lies beside this one. `command` and `environment` are in the shell's syntax.
inline Outcome run_program(const std::string& command, const std::string& environment = "") {
  namespace fs = std::filesystem;
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path file =
      fs::temp_directory_path() / ("benchgate-harness-" + std::to_string(getpid()) + ".json");
  const std::string line =
      environment + " '" + folder.string() + "'/" + command + " '--benchmark_out=" + file.string() + "' 2>&1";

  Outcome outcome;
  std::FILE* pipe = popen(line.c_str(), "r");
  if (pipe == nullptr) return outcome;
  std::array<char, 4096> chunk{};
  while (std::fgets(chunk.data(), chunk.size(), pipe) != nullptr) outcome.output += chunk.data();
  const int status = pclose(pipe);
  if (WIFEXITED(status)) outcome.status = WEXITSTATUS(status);
  if (std::ifstream results{file}) outcome.results = nlohmann::json::parse(results);
  fs::remove(file);
  return outcome;
}

}  // namespace benchgate
