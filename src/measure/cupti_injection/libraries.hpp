#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace benchgate::tracer {

std::vector<std::filesystem::path> loaded_libraries();

/// Of those that are NVIDIA's libraries of kernels, by the name that people know.
std::map<std::string, std::string> library_versions();

}  // namespace benchgate::tracer
