#include "measure/cupti_injection/timeline.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

namespace benchgate::tracer {
namespace {

// Together these keep the timeline's JSON below about 40 MiB.
constexpr std::size_t most_parts = 10'000;
constexpr std::size_t most_moments = 400'000;
constexpr std::size_t fewest_in_a_part = 32;
constexpr std::size_t most_in_a_part = 50'000;
constexpr std::size_t most_spans = 256;

}  // namespace

void Timeline::begin_part(std::string label, std::uint32_t call, std::uint64_t now) {
  if (parts_.size() > most_parts) return;
  // A part that begins anew, or that is no benchmark's, leaves its room to the others.
  if (Part& last = parts_.back(); last.label == label || last.label.empty()) {
    moments_ -= std::exchange(last.moments, {}).size();
    last.cut_call = UINT32_MAX;
  }
  // Another thread's call may have got its number later, and come here sooner.
  call = std::max(call, parts_.back().first_call);
  // The last part takes all that remains, which is no one benchmark's.
  parts_.push_back({parts_.size() == most_parts ? "" : std::move(label), call, now, {}, 0, {}});
}

Timeline::Part& Timeline::part_of(std::uint32_t call) {
  return *(std::ranges::upper_bound(parts_, call, {}, &Part::first_call) - 1);
}

/// Each part leaves most of the room to those that follow.
std::size_t Timeline::room_for_a_part() const {
  if (parts_.size() <= 2) return most_in_a_part;
  const std::size_t left = most_moments - std::min(most_moments, moments_);
  return std::clamp(left / parts_.size(), fewest_in_a_part, most_in_a_part);
}

void Timeline::add(const Moment& moment) {
  Part& part = part_of(moment.call);
  if (part.cut_call != 0 && moment.call <= part.cut_call) return;
  part.moments.push_back(moment);
  ++moments_;
  if (const std::size_t room = room_for_a_part(); part.moments.size() >= 2 * room) trim(part, room);
}

/// Records arrive in no order, so the oldest are not simply the first.
void Timeline::trim(Part& part, std::size_t most) {
  std::ranges::sort(part.moments);
  if (part.moments.size() <= most) return;
  part.cut_call = part.moments[part.moments.size() - most - 1].call;
  moments_ -= std::erase_if(part.moments, [&](const Moment& moment) { return moment.call <= part.cut_call; });
}

void Timeline::add_timed_span(std::uint32_t first_call, std::uint32_t last_call) {
  auto& spans = part_of(first_call).timed_spans;
  if (spans.size() == most_spans) spans.pop_front();
  spans.push_back({first_call, last_call});
}

void Timeline::write(nlohmann::json& document, std::uint64_t now) {
  // The reader holds times as doubles, which cannot count nanoseconds since 1970.
  std::uint64_t origin = UINT64_MAX;
  for (Part& part : parts_) {
    trim(part, most_in_a_part);
    for (const Moment& moment : part.moments) {
      if (moment.start != 0) origin = std::min(origin, moment.start);
    }
  }
  for (const char* key : {"parts", "timeline", "timed_spans"}) document[key] = nlohmann::json::array();
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    const std::uint64_t end = i + 1 < parts_.size() ? parts_[i + 1].began : now;
    if (i > 0)
      document["parts"].push_back(nlohmann::json::array({part.label, part.first_call, end - part.began}));
    for (const auto& [call, start, duration, operation, asked] : part.moments) {
      const std::uint64_t wait = asked == 0 ? 0 : start - std::min(asked, start);
      document["timeline"].push_back({operation, call, start - std::min(origin, start), duration, wait});
    }
    for (const auto& span : part.timed_spans) {
      if (span[0] >= part.cut_call) document["timed_spans"].push_back(span);
    }
  }
}

}  // namespace benchgate::tracer
