#pragma once

#include <string>
#include <vector>

#include "core/model/action_data.hpp"
#include "core/model/report.hpp"
#include "reporting/store/database.hpp"

// Adding to a history. The commits must be stored already.

namespace benchgate::store {

/// Enters a run. Its current side replaces that commit's values; its previous side only fills gaps.
void add_to_history(Database& database, Id repository, Id run, const Report& report);

struct ImportedEntry {
  std::string suite;
  std::string testbed;
  std::string json;
};

/// Enters those of a set's entries that are new, and returns their number. They never replace what benchgate
/// measured itself.
std::size_t import_entries(Database& database, Id repository, const std::string& testbed,
                           const std::string& suite, const std::vector<ActionEntry>& entries);

/// In the order of their import.
std::vector<ImportedEntry> list_imported_entries(const Database& database, Id repository);

}  // namespace benchgate::store
