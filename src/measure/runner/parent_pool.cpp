#include "measure/runner/parent_pool.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include <unistd.h>

#include "core/util/error.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

/// As many as the first look takes, or up to twice that if each gets a processor. A process with PyTorch has
/// about 0.5 GiB of its own, and both sides' parents together get an eighth of the memory.
std::size_t batch_size() {
  constexpr double memory_for_each = 8.0 * (1U << 30U);
  const double memory = double(::sysconf(_SC_PHYS_PAGES)) * double(::sysconf(_SC_PAGESIZE));
  const int most =
      std::clamp(int(std::thread::hardware_concurrency() / 2), stats::first_look, 2 * stats::first_look);
  return static_cast<std::size_t>(std::clamp(std::round(memory / memory_for_each), 2.0, double(most)));
}

}  // namespace

void ParentPool::refill() {
  if (!can_wait_ || !parents_.empty()) return;
  while (parents_.size() < batch_size()) parents_.emplace_back(session_, recipe_);
}

void ParentPool::start_lasting_parent() {
  keeps_parent_ = true;
  parents_.emplace_back(session_, recipe_);
}

void ParentPool::wait_until_ready(Seconds timeout) {
  for (ParentProcess& parent : parents_) parent.wait_until_ready(timeout);
}

Answer ParentPool::ask(const Request& request, Seconds timeout) {
  if (parents_.empty()) parents_.emplace_back(session_, recipe_);
  ParentProcess& parent = parents_.front();
  Answer answer;
  std::optional<std::string> results;
  try {
    results = parent.ask(request, timeout);
  } catch (const InputError& error) {
    answer.refusal = error.what();
  }
  answer.results = results.value_or("");
  if (obstacle_.empty()) obstacle_ = parent.obstacle();
  can_wait_ = (can_wait_ || results) && obstacle_.empty();
  if (results && can_wait_ && (keeps_parent_ || request.purpose != Request::Purpose::measure)) return answer;
  try {
    answer.completion = parent.finish();
  } catch (const CommandFailure&) {
    parents_.pop_front();
    throw;
  }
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
