#pragma once

#include <string>
#include <string_view>

namespace benchgate::machine_code {

/// A demangled name without its return type, and without the namespaces that stand for a source file or for
/// a library's version.
std::string readable_name(std::string_view demangled);

/// A symbol without the parts that change with the folder, the file or the order of definitions.
std::string stable_symbol(std::string_view symbol);

/// "ns::reverse<float>" for "ns::reverse<float>(float*, int)".
std::string without_parameters(std::string_view name);

/// "ns::reverse" for the same.
std::string without_arguments(std::string_view name);

}  // namespace benchgate::machine_code
