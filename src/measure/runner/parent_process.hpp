#pragma once

#include <atomic>
#include <future>
#include <optional>
#include <string>

#include "adapters/drivers/driver.hpp"
#include "core/system/descriptor.hpp"
#include "measure/session/session.hpp"

namespace benchgate {

/// How to start one side's process.
struct ProcessRecipe {
  std::string script;
  fs::path folder;
  std::string log_name;
  CommandOptions options;
};

/// A process that imports the project and then waits, until it is given a request or this object ends.
/// It is talked to through files, which work in the sandbox too. Its methods throw as `Session::run` does.
class ParentProcess {
 public:
  /// Returns at once.
  ParentProcess(const Session& session, ProcessRecipe recipe);
  ParentProcess(const ParentProcess&) = delete;
  ParentProcess& operator=(const ParentProcess&) = delete;
  ~ParentProcess();

  /// Waits until it has imported the project, has ended, or has taken too long.
  void wait_until_ready(Seconds timeout);

  /// What importing started that keeps it from forking, if anything. Then it answers only one request.
  const std::string& obstacle() const { return obstacle_; }

  /// Its answer, or nothing if it failed.
  std::optional<std::string> ask(const Request& request, Seconds timeout);

  /// Ends it, and tells how it fared.
  Completion finish();

  /// After that: whether a wrapper started the harness again, with benchmarks that nobody asked for.
  bool was_started_twice() const { return fs::exists(fs::symlink_status(outbox_.path() / "second")); }

 private:
  /// Nothing if the process ends without writing it, or is stopped for taking too long.
  std::optional<std::string> take_file(const char* name, Seconds timeout);

  TemporaryFolder inbox_;
  TemporaryFolder outbox_;
  Descriptor wakeup_pipe_;
  std::atomic<bool> must_stop_ = false;
  std::future<Completion> completion_;
  std::optional<bool> is_ready_;
  std::string obstacle_;
  std::optional<Seconds> timed_out_after_;
};

}  // namespace benchgate
