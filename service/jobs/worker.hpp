#pragma once

#include "settings/settings.hpp"
#include "store/jobs.hpp"

namespace benchgate {

/// Takes jobs from the queue, one at a time. It never measures: `benchgate run` does, from a job folder.
class Worker {
 public:
  /// Throws InputError if the benchgate command is nowhere to be found.
  explicit Worker(const Settings& settings);

  /// False if the queue was empty. An interrupted job stays running, to be requeued at the next start.
  bool work();

 private:
  Report measure(const store::Job& job, const RepositorySettings& repository);
  void store_report(const store::Job& job, const Report& report);

  const Settings& settings_;
  store::Database database_;
  fs::path benchgate_;
};

fs::path job_folder(const Settings& settings, store::Id job);

/// "acme/kernels#12 at ab12cd3", for logs.
std::string describe(const store::Job& job);

}  // namespace benchgate
