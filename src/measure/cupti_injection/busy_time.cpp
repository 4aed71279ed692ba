#include "measure/cupti_injection/busy_time.hpp"

#include <algorithm>
#include <span>

namespace benchgate::tracer {

void BusyTime::add(const Stretch& stretch) {
  // Records arrive in no order, but none is this many places late.
  constexpr std::size_t held_back = 100'000;
  if (stretch.end > stretch.start) pending_.push_back(stretch);
  if (pending_.size() == 2 * held_back) count_earliest(held_back);
}

void BusyTime::count_earliest(std::size_t count) {
  // Importing, compiling and making inputs do not repeat, so a pause counts only where the work does.
  constexpr std::uint64_t first_passes = 2;
  std::ranges::sort(pending_, {}, &Stretch::start);
  for (const auto& [start, end, operation, name, follows_loading] : std::span(pending_).first(count)) {
    const bool is_routine = ++successions_[{last_name_, name}] > first_passes && !follows_loading;
    if (is_routine && start > last_end_) idle_ += start - last_end_;
    if (operation >= by_operation_.size()) by_operation_.resize(operation + 1);
    if (end > last_end_) by_operation_[operation] += end - std::max(start, last_end_);
    last_end_ = std::max(last_end_, end);
    last_name_ = name;
  }
  pending_.erase(pending_.begin(), pending_.begin() + std::ptrdiff_t(count));
}

}  // namespace benchgate::tracer
