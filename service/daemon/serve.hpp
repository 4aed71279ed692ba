#pragma once

#include "reporting/store/database.hpp"
#include "settings/settings.hpp"

namespace benchgate {

/// Opens the database, and creates it and the listed repositories unless it is only to be read.
store::Database open_database(const Settings& settings);

/// Serves until the program is asked to stop.
void serve(const Settings& settings);

}  // namespace benchgate
