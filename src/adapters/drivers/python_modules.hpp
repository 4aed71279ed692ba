#pragma once

#include <map>
#include <string>

namespace benchgate {

/// The files of python/, by name.
std::map<std::string, std::string> python_modules();

}  // namespace benchgate
