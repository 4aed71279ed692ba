#include "measure/runner/parent_pool.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include <fmt/format.h>

#include "core/util/error.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// A script may catch such an error, and go on without some of its rows.
std::size_t memory_errors_in(const Answer& answer) {
  const Completion& completion = answer.completion;
  // That is how the kernel ends a process when the host's memory runs out.
  const bool was_killed =
      !completion.timed_out_after && (completion.signal == SIGKILL || completion.exit_code == 128 + SIGKILL);
  std::size_t count = was_killed ? 1 : 0;
  // Inductor's tuner says this of each choice that needs too much shared memory, and then takes another.
  const std::string text =
      replace_all(lower_case(answer.results + completion.log), "memoryerror: out of resource", "");
  for (const char* words :
       {"out of memory", "memoryerror", "resource_exhausted", "alloc_failed", "out_of_memory"}) {
    for (auto at = text.find(words); at != std::string::npos; at = text.find(words, at + 1)) ++count;
  }
  return count;
}

}  // namespace

ParentPool::ParentPool(const Session& session, ParentGroup& group, ProcessRecipe recipe, std::string title)
    : session_(session), group_(group), recipe_(std::move(recipe)), title_(std::move(title)) {
  group_.add(this);
}

void ParentPool::plan_start(std::size_t count) {
  session_.report_progress(fmt::format(
      "Starting {} of {}", count == 1 ? "a process" : fmt::format("{} processes", count), title_));
  to_start_ += count;
  started_at_ = session_.elapsed();
}

bool ParentPool::take_planned_step() {
  if (to_start_ > 0) {
    --to_start_;
    parents_.emplace_back(session_, recipe_, title_);
    return true;
  }
  if (to_admit_ == 0) return false;
  --to_admit_;
  const auto waiting = std::ranges::find(parents_, false, &ParentProcess::is_admitted);
  if (waiting != parents_.end()) waiting->admit();
  return true;
}

void ParentPool::plan_first(bool has_followers) {
  if (const std::size_t batch = group_.batch_size(); parents_.empty() && batch > 0)
    plan_start(has_followers ? 1 + batch : 1);
  to_admit_ = parents_.empty() || !parents_.front().is_admitted() ? 1 : 0;
}

void ParentPool::start_spare() {
  if (group_.batch_size() > 1) parents_.emplace_back(session_, recipe_, title_);
}

bool ParentPool::plan_refill() {
  const auto is_ready = [](const ParentProcess& parent) {
    return parent.is_admitted() && !parent.is_spent();
  };
  if (!has_worked_ || std::ranges::any_of(parents_, is_ready)) return false;
  const auto waiting = std::size_t(std::ranges::count(parents_, false, &ParentProcess::is_admitted));
  if (const std::size_t batch = group_.batch_size(); batch > 0 && waiting == 0) plan_start(batch);
  to_admit_ = std::min(waiting + to_start_, std::max<std::size_t>(1, group_.admitted_size()));
  return to_admit_ > 0;
}

void ParentPool::plan_top_up() {
  const std::size_t present = parents_.size() + to_start_;
  if (const std::size_t batch = group_.batch_size(); has_worked_ && present < batch)
    plan_start(batch - present);
}

void ParentPool::send(const Request& request) {
  if (!parents_.empty() && group_.batch_size() > 0) parents_.front().send(request);
}

void ParentPool::wait_until_ready() {
  for (ParentProcess& parent : parents_) {
    parent.wait_until_imported();
    if (!parent.is_admitted()) continue;
    const auto& readiness = parent.wait_until_ready();
    if (readiness) group_.note(*readiness);
    has_worked_ = has_worked_ || (readiness && !readiness->is_over);
  }
  if (started_at_) start_time_ = session_.elapsed() - *std::exchange(started_at_, std::nullopt);
}

std::size_t ParentPool::end_all() {
  const std::size_t count = parents_.size();
  for (ParentProcess& parent : parents_) parent.dismiss();
  parents_.clear();
  return count;
}

Answer ParentPool::ask(const Request& request, Seconds timeout) {
  const auto trouble_in = [&](const Answer& answer) {
    return memory_errors_in(answer) + (last_failed_to_start_ ? 1 : 0);
  };
  const bool had_company = !parents_.empty();
  Answer answer = ask_first(request, timeout);
  if (last_wants_repeat_) answer = ask_first(request, timeout);
  const std::size_t trouble = trouble_in(answer);
  if (trouble <= usual_trouble_ || !had_company) return answer;
  session_.report_progress(fmt::format("Trying {} again, with no other process waiting", title_));
  const std::size_t crowd = group_.end_all();
  answer = ask_first(request, timeout);
  usual_trouble_ = trouble_in(answer);
  if (usual_trouble_ < trouble) group_.limit_batch(crowd / 2);
  return answer;
}

Answer ParentPool::ask_first(const Request& request, Seconds timeout) {
  if (parents_.empty()) {
    plan_start(1);
    take_planned_step();
  }
  ParentProcess& parent = parents_.front();
  Answer answer;
  std::optional<std::string> results;
  std::optional<Readiness> readiness;
  try {
    readiness = parent.wait_until_ready();
    results = parent.ask(request, timeout);
  } catch (const InputError& error) {
    answer.refusal = error.what();
  }
  answer.results = results.value_or("");
  if (readiness) group_.note(*readiness);
  has_worked_ = has_worked_ || (readiness && !readiness->is_over);
  last_failed_to_start_ = last_wants_repeat_ = false;
  if (results && readiness->forks && request.purpose != Request::Purpose::measure) return answer;
  try {
    answer.completion = parent.finish();
  } catch (const CommandFailure&) {
    parents_.pop_front();
    throw;
  }
  last_failed_to_start_ = !readiness && !answer.completion.timed_out_after;
  last_wants_repeat_ = parent.wants_repeat();
  if (parent.was_started_twice()) {
    answer.refusal =
        "it starts its harness more than once, and only the first would be measured; make one call of it, or "
        "a suite for each";
    answer.results.clear();
  }
  parents_.pop_front();
  // What a wrapper does after the answer has no bearing on it.
  if (results) answer.completion = {.log = std::move(answer.completion.log)};
  return answer;
}

}  // namespace benchgate
