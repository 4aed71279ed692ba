#include "measure/cupti_injection/recording.hpp"

#include <algorithm>
#include <vector>

#include <nlohmann/json.hpp>

namespace benchgate::tracer {
namespace {

// Together these keep the totals' JSON below 16 MiB.
constexpr std::size_t most_operations = 20'000;
constexpr std::size_t most_names = 10'000;
constexpr std::size_t most_name_bytes = std::size_t{8} << 20U;

}  // namespace

void Recording::add(const Event& event, Timeline& timeline) {
  const bool runs_on_gpu = event.kind != "synchronisation" && event.kind != "allocation";
  kernel_count_ += event.kind == "kernel" ? 1 : 0;
  has_gpu_work_ = has_gpu_work_ || runs_on_gpu;
  auto name = names_.find(event.name);
  if (name == names_.end()) {
    name_bytes_ += event.name.size();
    has_too_many_names_ = names_.size() >= most_names || name_bytes_ > most_name_bytes;
    if (has_too_many_names_) return;
    name = names_.emplace(event.name).first;
  }
  Operation operation{event.kind, *name, event.bytes, event.launch, event.cause.code};
  // A program that never repeats a size still gets its totals.
  if (operations_.size() >= most_operations && !operations_.contains(operation))
    operation = {event.kind, *name};
  Totals& totals =
      operations_.try_emplace(operation, Totals{std::uint32_t(operations_.size())}).first->second;
  const std::uint64_t duration = event.end - std::min(event.start, event.end);
  ++totals.count;
  totals.nanoseconds += duration;
  totals.bytes += event.bytes;
  timeline.add({event.cause.call, event.start, duration, totals.index, event.cause.time});
  if (runs_on_gpu) busy_.add({event.start, event.end, totals.index, &*name, event.cause.follows_loading});
}

std::set<std::uint32_t> Recording::cubins() const {
  std::set<std::uint32_t> numbers;
  for (const auto& [operation, totals] : operations_) numbers.insert(operation.code.cubin);
  return numbers;
}

void Recording::write(nlohmann::json& document) {
  busy_.finish();
  std::map<std::string_view, std::size_t> name_numbers;
  for (const std::string& name : names_) name_numbers.emplace(name, name_numbers.size());
  std::vector<nlohmann::json> operations(operations_.size());
  for (const auto& [operation, totals] : operations_) {
    operations[totals.index] = {{"kind", operation.kind},
                                {"name", name_numbers[operation.name]},
                                {"count", totals.count},
                                {"time_ns", totals.nanoseconds},
                                {"busy_ns", busy_.nanoseconds_of(totals.index)},
                                {"bytes", totals.bytes},
                                {"launch", operation.launch},
                                {"code", operation.code.hash},
                                {"cubin", operation.code.cubin}};
  }
  document["names"] = names_;
  document["operations"] = std::move(operations);
  document["idle_ns"] = busy_.idle_nanoseconds();
}

}  // namespace benchgate::tracer
