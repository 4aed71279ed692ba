#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace benchgate::tracer {

/// What a process did, in order. It is divided into parts, of each of which only the end is kept.
class Timeline {
 public:
  struct Moment {
    std::uint32_t call;
    std::uint64_t start;
    std::uint64_t duration;
    std::uint32_t operation;
    /// When the host asked for it.
    std::uint64_t asked;
    auto operator<=>(const Moment&) const = default;
  };

  /// This call and the later ones belong to a new part. `now` is in nanoseconds.
  void begin_part(std::string label, std::uint32_t call, std::uint64_t now);
  void add(const Moment& moment);
  /// The program has read the time between the CUDA events that these two calls recorded.
  void add_timed_span(std::uint32_t first_call, std::uint32_t last_call);
  void write(nlohmann::json& document, std::uint64_t now);

 private:
  struct Part {
    std::string label;
    std::uint32_t first_call = 0;
    std::uint64_t began = 0;
    std::vector<Moment> moments;
    /// It lacks events of this call and of earlier ones, so it takes no more of them.
    std::uint32_t cut_call = 0;
    std::deque<std::array<std::uint32_t, 2>> timed_spans;
  };

  Part& part_of(std::uint32_t call);
  std::size_t room_for_a_part() const;
  void trim(Part& part, std::size_t most);

  std::vector<Part> parts_{1};
  std::size_t moments_ = 0;
};

}  // namespace benchgate::tracer
