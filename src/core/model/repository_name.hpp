#pragma once

#include <optional>
#include <string>

namespace benchgate {

/// "OWNER/NAME", in characters that are safe in URLs and paths.
bool is_repository_name(const std::string& name);

/// The name of a repository that has no forge.
std::string local_repository_name(std::string folder);

/// From the end of a web or git URL.
std::optional<std::string> repository_name_in(std::string url);

}  // namespace benchgate
