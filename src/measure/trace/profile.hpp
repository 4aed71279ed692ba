#pragma once

#include <map>
#include <span>

#include "measure/trace/trace.hpp"

namespace benchgate::trace {

/// Where the time went, by kind and name.
using Profile = std::map<std::pair<ActivityKind, std::string>, Usage>;

/// Sums operations by name. A kernel gets the launch shape that took most of its time.
class ProfileBuilder {
 public:
  void add(ActivityKind kind, const std::string& name, const Usage& usage);
  const Profile& profile() const { return profile_; }

 private:
  Profile profile_;
  std::map<Profile::key_type, double> longest_;
};

enum class Overlap { counts_for_each, counts_once };

/// Of whole runs, over all their processes.
Profile whole_profile(std::span<const Trace> traces, Overlap overlap = Overlap::counts_for_each);

/// The sum over its kernels, copies and memsets.
double gpu_nanoseconds(const Profile& profile);

/// Lines the two sides up, those whose time changed most first. A kernel whose template arguments or
/// parameters changed stays one activity.
std::vector<Activity> pair_activities(const Sides<Profile>& profiles);

}  // namespace benchgate::trace
