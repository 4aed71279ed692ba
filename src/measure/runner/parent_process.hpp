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
  /// For it to come to its benchmarks.
  Seconds start_timeout{0};
};

/// What a process says when it has started.
struct Readiness {
  /// It answers in children, and so can answer again. Any other answers one request.
  bool forks = false;
  /// Its program has ended without coming to a benchmark.
  bool is_over = false;
  /// The memory that it holds while it waits, and what is left on the GPU.
  double bytes = 0;
  double gpu_bytes = 0;
  double free_gpu_bytes = 0;
};

/// A process that imports the project and then waits, until it is given a request or this object ends.
/// It is talked to through files, which work in the sandbox too. Its methods throw as `Session::run` does.
class ParentProcess {
 public:
  /// Returns at once.
  ParentProcess(const Session& session, ProcessRecipe recipe, std::string title);
  ParentProcess(const ParentProcess&) = delete;
  ParentProcess& operator=(const ParentProcess&) = delete;
  ~ParentProcess();

  /// A process imports, and then goes no further until it is admitted, since what follows takes GPU memory.
  void wait_until_imported();
  void admit();
  bool is_admitted() const { return is_admitted_; }

  /// Admits it, and waits until it has come to its benchmarks. Nothing if it has ended, or has taken too
  /// long.
  const std::optional<Readiness>& wait_until_ready();

  /// Returns at once. A process that is not ready gets no request.
  void send(const Request& request);
  /// It has been given its only request.
  bool is_spent() const { return has_request_ && !readiness_->forks; }

  /// Sends the request unless that has been done. Returns its answer, or nothing if it failed.
  std::optional<std::string> ask(const Request& request, Seconds timeout);

  /// Tells it to end, and returns at once.
  void dismiss();

  /// Ends it, and tells how it fared.
  Completion finish();

  /// After that: whether a wrapper started the harness again, with benchmarks that nobody asked for.
  bool was_started_twice() const { return fs::exists(fs::symlink_status(outbox_.path() / "second")); }
  /// After that: whether it has learnt something that lets another process do better, and asks for one.
  bool wants_repeat() const { return fs::exists(fs::symlink_status(outbox_.path() / "repeat")); }

 private:
  /// Nothing if the process ends without writing it, or is stopped for taking too long.
  std::optional<std::string> take_file(const char* name, Seconds timeout);

  void wake();
  std::optional<std::string> take_while_starting(const char* name);
  /// What it says that it is doing, once that has lasted a while.
  void show_status();

  using Clock = std::chrono::steady_clock;

  const Session& session_;
  std::string title_;
  Clock::time_point started_ = Clock::now();
  Seconds start_timeout_;
  TemporaryFolder inbox_;
  TemporaryFolder outbox_;
  Descriptor wakeup_pipe_;
  std::atomic<bool> must_stop_ = false;
  std::future<Completion> completion_;
  bool is_admitted_ = false;
  std::optional<bool> has_imported_;
  bool has_waited_ = false;
  std::optional<Readiness> readiness_;
  bool has_request_ = false;
  std::string status_;
  Clock::time_point status_since_;
  std::optional<Seconds> timed_out_after_;
};

}  // namespace benchgate
