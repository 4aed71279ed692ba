#pragma once

#include "jobs/launcher.hpp"

// A job is one allocation on one node, which must see the data folder and benchgate at the server's paths.
// It is found by its name, so a restart cannot lose it, and it goes on while the server is down.

namespace benchgate {

/// With the options that all of a testbed's jobs share.
std::vector<std::string> sbatch_command(const Settings& settings, const SlurmSettings& slurm);

/// Throws InputError if Slurm's commands are missing.
std::unique_ptr<Launcher> slurm_launcher(const Settings& settings, const SlurmSettings& slurm,
                                         const store::Database& database);

/// Cancels this server's allocations whose jobs have ended, as when a crash came between the two.
void cancel_abandoned_allocations(const store::Database& database, const SlurmSettings& slurm);

}  // namespace benchgate
