#pragma once

#include <map>

#include "core/util/error.hpp"
#include "measure/session/session.hpp"
#include "measure/trace/trace.hpp"

namespace benchgate {

/// Has the driver load the tracer into a command's processes, and reads what they leave.
class Tracer {
 public:
  explicit Tracer(const Session& session) : session_(session) {}

  /// What goes before the command's script, and what the sandbox must show it.
  std::string exports() const;
  std::vector<Mount> mounts() const;

  /// Forgets earlier runs.
  void clear() const;

  /// One trace for each process that worked on the GPU, with readable names. Throws InputError with the
  /// reason why the run counts as not traced.
  std::vector<trace::Trace> take(bool with_cubins);

 private:
  const Session& session_;
  TemporaryFolder folder_;
  std::map<std::string, std::string> names_by_symbol_;
};

/// The CUPTI library that the user named, if any.
std::optional<std::string> chosen_cupti(const Session& session);

struct NoGpuWork : InputError {
  NoGpuWork() : InputError("it did no work on an NVIDIA GPU") {}
};

/// Runs each command that is not empty once, in this folder. Throws CommandFailure if one cannot be traced.
TraceReport trace_commands(const Sides<std::string>& commands, const JobSpec& job,
                           const ProgressSink& progress);

}  // namespace benchgate
