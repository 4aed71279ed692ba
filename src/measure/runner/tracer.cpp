#include "measure/runner/tracer.hpp"

#include <fmt/core.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"
#include "measure/machine_code/disassembly.hpp"
#include "measure/trace/profile.hpp"

namespace benchgate {
namespace {

/// The build, the packages, the archive and the wheel all have this layout.
fs::path tracer_library() {
  return fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/benchgate/libbenchgate-tracer.so";
}

}  // namespace

std::optional<std::string> chosen_cupti(const Session& session) {
  constexpr const char* variable = "BENCHGATE_CUPTI";
  const auto file = session.environment().contains(variable) ? session.environment().at(variable)
                                                             : environment_variable(variable);
  return file ? std::optional(fs::absolute(*file).string()) : std::nullopt;
}

std::string Tracer::exports() const {
  return fmt::format(
      "export CUDA_INJECTION64_PATH={} BENCHGATE_TRACE_FOLDER={}{}; ", shell_quote(tracer_library().string()),
      shell_quote(folder_.path().string()),
      chosen_cupti(session_) ? " BENCHGATE_CUPTI=" + shell_quote(*chosen_cupti(session_)) : "");
}

std::vector<Mount> Tracer::mounts() const {
  std::vector<Mount> mounts{
      {tracer_library()}, {chosen_cupti(session_).value_or("")}, {folder_.path(), true}};
  std::erase_if(mounts, [](const Mount& mount) { return !fs::exists(mount.source); });
  return mounts;
}

void Tracer::clear() const {
  // The folder itself stays, since a process that is waiting may have it mounted.
  fs::permissions(folder_.path(), fs::perms::owner_all);
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder_.path()), {}))
    remove_tree(entry);
}

std::vector<trace::Trace> Tracer::take(bool with_cubins) {
  if (!fs::exists(tracer_library()))
    throw InputError("benchgate's own " + tracer_library().string() + " is missing");
  std::vector<trace::Trace> traces = trace::read_trace_folder(folder_.path(), with_cubins);
  std::set<std::string> unknown;
  for (const trace::Trace& trace : traces) {
    for (const std::string& symbol : trace.symbols) {
      if (!names_by_symbol_.contains(symbol)) unknown.insert(symbol);
    }
  }
  const auto run = [&](const std::string& script) {
    return session_.run(script, {}, std::chrono::minutes(1), "");
  };
  names_by_symbol_.merge(machine_code::readable_names(run, unknown));
  for (trace::Trace& trace : traces) {
    for (std::string& name : trace.names) name = names_by_symbol_.at(name);
  }
  return traces;
}

TraceReport trace_commands(const Sides<std::string>& commands, const JobSpec& job,
                           const ProgressSink& progress) {
  Session session({.gpu = job.gpu, .timeout = job.timeout}, progress);
  const auto locks = session.lock_for_measuring();
  Tracer tracer(session);
  Sides<trace::Profile> profiles;
  for (const Side side : both_sides) {
    if (commands[side].empty()) continue;
    const std::string shown = abbreviate(printable(commands[side]), 200);
    session.report_progress("Tracing " + shown);
    tracer.clear();
    const Completion completion = session.run(tracer.exports() + commands[side], {}, job.timeout, "");
    try {
      if (!completion.succeeded()) throw InputError("it " + completion.describe());
      profiles[side] = trace::whole_profile(tracer.take(false));
      if (profiles[side].empty()) throw NoGpuWork();
    } catch (const InputError& error) {
      throw CommandFailure(fmt::format(R"("{}" was not traced: {})", shown, error.what()), completion.log);
    }
  }
  return {commands, trace::pair_activities(profiles)};
}

}  // namespace benchgate
