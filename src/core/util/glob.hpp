#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace benchgate {

/// For benchmark and suite names. `*` is any text, slashes included, and `?` is one byte. Brackets are
/// ordinary, since names are full of them, and a backslash makes the next character ordinary.
bool name_matches(std::string_view pattern, std::string_view name);

/// No patterns at all select every name.
bool name_selected(std::span<const std::string> patterns, std::string_view name);

/// What each `*` stood for, if the name matches.
std::optional<std::vector<std::string_view>> capture_stars(std::string_view pattern, std::string_view name);

/// The pattern with each `*` replaced by the next capture.
std::string fill_stars(std::string_view pattern, std::span<const std::string_view> captures);

std::size_t count_stars(std::string_view pattern);

/// A pattern that matches only this name.
std::string escape_glob(std::string_view name);

/// For files. `*` stays within a folder, `**` spans any number of them, and a folder covers its contents.
bool path_matches(std::string_view pattern, std::string_view path);

}  // namespace benchgate
