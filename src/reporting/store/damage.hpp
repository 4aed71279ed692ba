#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace benchgate::store {

/// Call this before any database is opened.
void watch_for_damage();

/// Whether SQLite has met a damaged page since then, on any connection.
bool has_met_damage();

/// Reads every page, and changes nothing. Returns the first fault.
std::optional<std::string> find_damage(const std::filesystem::path& file);

}  // namespace benchgate::store
