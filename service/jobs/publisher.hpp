#pragma once

#include <chrono>

#include "settings/settings.hpp"
#include "store/jobs.hpp"

namespace benchgate {

/// Tells the forge about each job's latest state, or prints the reports when there is no forge.
/// What is still to be told lives in the database, so it survives an outage of either side.
class Publisher {
 public:
  explicit Publisher(const Settings& settings);

  /// False if there was nothing to do.
  bool publish();

 private:
  void tell_forge(const store::Job& job) const;
  void post_comment(const store::Job& job, const Report& report) const;
  void print(const store::Job& job) const;

  const Settings& settings_;
  store::Database database_;
  std::chrono::steady_clock::time_point silent_until_;
};

}  // namespace benchgate
