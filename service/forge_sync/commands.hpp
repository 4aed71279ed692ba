#pragma once

#include "jobs/queue.hpp"
#include "reporting/forge/github.hpp"

namespace benchgate {

/// Carries out a stored command at most once, if its author may write to the repository, and answers it.
void obey_command(store::Database& database, GitHub& github, Queue& queue, std::int64_t comment);

}  // namespace benchgate
