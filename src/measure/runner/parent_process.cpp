#include "measure/runner/parent_process.hpp"

#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "core/system/secrets.hpp"
#include "core/util/json.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

struct StopRequested : std::exception {};

constexpr std::chrono::milliseconds polling_period(10);

std::string request_json(const Request& request) {
  constexpr std::array purposes{"list", "warm up", "measure", "compare"};
  return dump_compact({{"purpose", purposes.at(static_cast<std::size_t>(request.purpose))},
                       {"short", request.shortens},
                       {"window", request.window ? OrderedJson(request.window->count()) : OrderedJson()},
                       {"filters", request.filters},
                       {"names", request.names ? OrderedJson(*request.names) : OrderedJson()}});
}

}  // namespace

ParentProcess::ParentProcess(const Session& session, ProcessRecipe recipe, std::string title)
    : session_(session), title_(std::move(title)), start_timeout_(recipe.start_timeout) {
  const fs::path pipe = inbox_.path() / "wakeup";
  if (::mkfifo(pipe.c_str(), 0600) != 0) throw_errno("cannot create a pipe");
  // For reading too, so that opening does not wait for the process, and writing cannot raise SIGPIPE.
  wakeup_pipe_ = Descriptor(::open(pipe.c_str(), O_RDWR | O_CLOEXEC));
  if (!wakeup_pipe_) throw_errno("cannot open a pipe");
  recipe.options.mounts.insert(recipe.options.mounts.end(), {{inbox_.path()}, {outbox_.path(), true}});
  recipe.options.on_tick = [this] {
    if (must_stop_) throw StopRequested();
  };
  recipe.script =
      fmt::format("export BENCHGATE_INBOX={} BENCHGATE_OUTBOX={}; {}", shell_quote(inbox_.path().string()),
                  shell_quote(outbox_.path().string()), recipe.script);
  completion_ = std::async(std::launch::async, [this, &session, recipe = std::move(recipe)] {
    try {
      return session.run(recipe.script, recipe.folder, Seconds::max(), recipe.log_name, recipe.options);
    } catch (const StopRequested&) {
      return Completion{};
    }
  });
}

void ParentProcess::dismiss() {
  wakeup_pipe_.close();
  must_stop_ = true;
}

void ParentProcess::show_status() {
  const fs::path file = outbox_.path() / "status";
  if (fs::is_regular_file(fs::symlink_status(file))) {
    status_ = abbreviate(printable(read_plain_file(file, limits::mebibyte)), 200);
    status_since_ = Clock::now();
    fs::remove(file);
  }
  if (!status_.empty() && Clock::now() - status_since_ > std::chrono::seconds(1))
    session_.report_progress(fmt::format("In {}: {}", title_, std::exchange(status_, {})));
}

ParentProcess::~ParentProcess() {
  dismiss();
  if (completion_.valid()) completion_.wait();
}

std::optional<std::string> ParentProcess::take_file(const char* name, Seconds timeout) {
  const fs::path file = outbox_.path() / name;
  const auto started = std::chrono::steady_clock::now();
  for (bool has_ended = false; !fs::exists(fs::symlink_status(file));) {
    if (has_ended) return std::nullopt;
    if (std::chrono::steady_clock::now() - started > timeout) {
      timed_out_after_ = timeout;
      must_stop_ = true;
      return std::nullopt;
    }
    show_status();
    has_ended = completion_.wait_for(polling_period) == std::future_status::ready;
  }
  std::string text = mask_results(read_plain_file(file, limits::result_file_bytes));
  fs::remove(file);
  // What it was doing is over.
  std::error_code ignored;
  fs::remove(outbox_.path() / "status", ignored);
  status_.clear();
  return text;
}

void ParentProcess::wake() {
  if (::write(wakeup_pipe_.get(), "\n", 1) != 1) throw_errno("cannot write to a pipe");
}

std::optional<std::string> ParentProcess::take_while_starting(const char* name) {
  auto text = take_file(name, std::max<Seconds>(Seconds(0), start_timeout_ - (Clock::now() - started_)));
  if (timed_out_after_) timed_out_after_ = start_timeout_;
  return text;
}

void ParentProcess::wait_until_imported() {
  if (!has_imported_) has_imported_ = take_while_starting("imported").has_value();
}

void ParentProcess::admit() {
  if (std::exchange(is_admitted_, true)) return;
  started_ = Clock::now();
  wake();
}

const std::optional<Readiness>& ParentProcess::wait_until_ready() {
  if (std::exchange(has_waited_, true)) return readiness_;
  admit();
  wait_until_imported();
  const auto text = has_imported_ == true ? take_while_starting("ready") : std::nullopt;
  if (!text) return readiness_;
  const Json facts = parse_json_or_null(*text);
  const auto figure = [&](const char* key) { return std::max(0.0, number_member(facts, key).value_or(0)); };
  return readiness_ = {member(facts, "forks") == true, member(facts, "is_over") == true, figure("bytes"),
                       figure("gpu_bytes"), figure("free_gpu_bytes")};
}

void ParentProcess::send(const Request& request) {
  if (!readiness_ || std::exchange(has_request_, true)) return;
  write_file_atomically(inbox_.path() / "request", request_json(request));
  wake();
}

std::optional<std::string> ParentProcess::ask(const Request& request, Seconds timeout) {
  if (!wait_until_ready()) return std::nullopt;
  send(request);
  auto answer = take_file("answer", timeout);
  has_request_ = false;
  return answer;
}

Completion ParentProcess::finish() {
  wakeup_pipe_.close();
  // It leaves at once, but a wrapper around it may have more to do.
  constexpr std::chrono::seconds patience(10);
  if (completion_.wait_for(patience) != std::future_status::ready) must_stop_ = true;
  Completion completion = completion_.get();
  if (timed_out_after_) completion.timed_out_after = timed_out_after_;
  return completion;
}

}  // namespace benchgate
