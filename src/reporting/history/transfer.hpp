#pragma once

#include <string>

#include "core/model/action_data.hpp"
#include "reporting/store/repositories.hpp"

// Whole histories, into a database and out of it. An empty testbed or suite means all of them.

namespace benchgate {

/// `testbed` is for the sets that name none. Returns the number of entries that were new.
std::size_t import_history(store::Database& database, const std::string& repository,
                           const std::string& testbed, const ActionData& data);

struct ExportChoice {
  store::Repository repository;
  std::string testbed;
  std::string suite;
};

/// Imported entries as they were, and then the default branch's other results.
ActionData export_history(const store::Database& database, const ExportChoice& choice);

/// A line for each of the default branch's values.
std::string export_csv(const store::Database& database, const ExportChoice& choice);

}  // namespace benchgate
