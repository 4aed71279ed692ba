#include "measure/cupti_injection/recording.hpp"

#include <algorithm>
#include <fstream>

#include <nlohmann/json.hpp>

namespace benchgate::tracer {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

// Together these keep trace.json below 20 MiB.
constexpr std::size_t most_moments = 50'000;
constexpr std::size_t most_spans = 4096;
constexpr std::size_t most_operations = 20'000;
constexpr std::size_t most_names = 10'000;
constexpr std::size_t most_name_bytes = 8 * mebibyte;

/// Code that is compiled at run time has a few kernels in a cubin. Larger ones come from libraries.
constexpr std::size_t largest_cubin = 4 * mebibyte;
constexpr std::size_t most_cubin_bytes = 64 * mebibyte;

}  // namespace

void Recording::add(const Event& event) {
  kernel_count_ += event.kind == "kernel" ? 1 : 0;
  has_gpu_work_ = has_gpu_work_ || (event.kind != "synchronisation" && event.kind != "allocation");
  auto name = names_.find(event.name);
  if (name == names_.end()) {
    name_bytes_ += event.name.size();
    has_too_many_names_ = names_.size() >= most_names || name_bytes_ > most_name_bytes;
    if (has_too_many_names_) return;
    name = names_.emplace(event.name).first;
  }
  Operation operation{event.kind, *name, event.bytes, event.launch};
  // A program that never repeats a size still gets its totals.
  if (operations_.size() >= most_operations && !operations_.contains(operation))
    operation = {event.kind, *name};
  Totals& totals =
      operations_.try_emplace(operation, Totals{std::uint32_t(operations_.size())}).first->second;
  const std::uint64_t duration = event.end - std::min(event.start, event.end);
  ++totals.count;
  totals.nanoseconds += duration;
  totals.bytes += event.bytes;
  if (cut_call_ == 0 || event.call > cut_call_)
    timeline_.push_back({event.call, event.start, duration, totals.index});
  if (timeline_.size() == 2 * most_moments) trim_timeline();
}

/// Records arrive in no order, so the oldest are not simply the first.
void Recording::trim_timeline() {
  std::ranges::sort(timeline_);
  if (timeline_.size() <= most_moments) return;
  cut_call_ = timeline_[timeline_.size() - most_moments - 1].call;
  std::erase_if(timeline_, [&](const Moment& moment) { return moment.call <= cut_call_; });
}

void Recording::add_timed_span(std::uint32_t first_call, std::uint32_t last_call) {
  if (timed_spans_.size() == most_spans) timed_spans_.pop_front();
  timed_spans_.push_back({first_call, last_call});
}

void Recording::add_cubin(std::string_view cubin) {
  if (cubin.size() > largest_cubin) return;
  cubin_bytes_ += cubins_.emplace_back(cubin).size();
  for (; cubin_bytes_ > most_cubin_bytes; cubins_.pop_front()) cubin_bytes_ -= cubins_.front().size();
}

void Recording::clear() {
  Recording fresh;
  fresh.cubins_ = std::move(cubins_);
  fresh.cubin_bytes_ = cubin_bytes_;
  *this = std::move(fresh);
}

void Recording::write_cubins(const std::filesystem::path& folder) const {
  std::set<std::string_view> launched;
  for (const auto& [operation, totals] : operations_) {
    if (operation.kind == "kernel") launched.insert(operation.name);
  }
  // A kernel's code lies in a section that is named after it.
  const auto has_launched_kernel = [&](const std::string& cubin) {
    constexpr std::string_view section = ".text.";
    for (auto at = cubin.find(section); at != std::string::npos; at = cubin.find(section, at + 1)) {
      if (launched.contains(cubin.c_str() + at + section.size())) return true;
    }
    return false;
  };
  int count = 0;
  for (const std::string& cubin : cubins_) {
    if (has_launched_kernel(cubin))
      std::ofstream(folder / (std::to_string(count++) + ".cubin"), std::ios::binary) << cubin;
  }
}

void Recording::write(const std::filesystem::path& folder, std::string problem) {
  using Json = nlohmann::json;
  if (has_too_many_names_) problem = "it runs too many different kernels";
  trim_timeline();
  std::map<std::string_view, std::size_t> name_numbers;
  for (const std::string& name : names_) name_numbers.emplace(name, name_numbers.size());
  std::vector<Json> operations(operations_.size());
  for (const auto& [operation, totals] : operations_) {
    operations[totals.index] = {{"kind", operation.kind}, {"name", name_numbers[operation.name]},
                                {"count", totals.count},  {"time_ns", totals.nanoseconds},
                                {"bytes", totals.bytes},  {"launch", operation.launch}};
  }
  // The reader holds times as doubles, which cannot count nanoseconds since 1970.
  std::uint64_t origin = UINT64_MAX;
  for (const Moment& moment : timeline_) {
    if (moment.start != 0) origin = std::min(origin, moment.start);
  }
  Json timeline = Json::array();
  for (const Moment& moment : timeline_)
    timeline.push_back(
        {moment.operation, moment.call, moment.start - std::min(origin, moment.start), moment.duration});
  const Json document{
      {"schema", "benchgate.tracer/1"}, {"problem", problem},   {"names", names_},
      {"operations", operations},       {"timeline", timeline}, {"timed_spans", timed_spans_}};
  write_cubins(folder);
  std::ofstream(folder / "draft") << document.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
  std::filesystem::rename(folder / "draft", folder / "trace.json");
}

}  // namespace benchgate::tracer
