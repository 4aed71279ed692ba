#include "reporting/render/two_times.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/util/text.hpp"
#include "reporting/render/figures.hpp"

namespace benchgate {
namespace {

/// The least is the most urgent.
auto urgency_of(const Row& row) {
  const bool is_only_noisy = row.is_undecided() && !row.is_too_noisy() && !row.unresolved;
  const bool is_calm = is_only_noisy || row.verdict == Verdict::unchanged;
  return std::tuple(!row.fails_report(), is_calm, is_calm ? 0 : int(row.verdict), !row.unresolved);
}

/// What to say of the time that is not shown.
std::string other_time_note(const Row& shown, const Row& other) {
  if (!is_change(shown.verdict) || !other.ratio) return {};
  const bool is_gpu = other.id.metric == gpu_time_metric;
  if (is_change(other.verdict))
    return (is_gpu ? "on the GPU, " : "by its own timer, ") + format_ratio(*other.ratio);
  if (is_gpu)
    return other.verdict == Verdict::unchanged ? "unchanged on the GPU" : "no change found on the GPU";
  return other.reason == Reason::launch_bound ? "its own timer cannot see this, since launching takes longer"
                                              : "its own timer shows no change";
}

}  // namespace

std::optional<Report> with_one_row_each(const Report& report) {
  std::map<std::pair<std::string, std::string>, const Row*> on_gpu;
  for (const Row& row : report.rows) {
    if (row.id.metric == gpu_time_metric) on_gpu.emplace(std::pair(row.id.suite, row.id.name), &row);
  }
  std::map<const Row*, const Row*> partners;
  std::set<const Row*> joined;
  for (const Row& row : report.rows) {
    const auto gpu = on_gpu.empty() ? on_gpu.end() : on_gpu.find({row.id.suite, row.id.name});
    if (gpu != on_gpu.end() && gpu->second != &row && row.id.metric != peak_memory_metric &&
        joined.insert(gpu->second).second)
      partners[&row] = gpu->second;
  }
  const auto is_calm_memory = [](const Row& row) {
    return row.id.metric == peak_memory_metric && !is_change(row.verdict) && !row.fails_report();
  };
  if (partners.empty() && std::ranges::none_of(report.rows, is_calm_memory)) return std::nullopt;
  Report shown = report;
  shown.rows.clear();
  for (const Row& row : report.rows) {
    if (joined.contains(&row) || is_calm_memory(row)) continue;
    const Row* gpu = partners.contains(&row) ? partners.at(&row) : nullptr;
    const bool shows_gpu = gpu != nullptr && gpu->ratio && urgency_of(*gpu) <= urgency_of(row);
    Row& one = shown.rows.emplace_back(shows_gpu ? *gpu : row);
    const std::string note = gpu == nullptr ? "" : other_time_note(one, shows_gpu ? row : *gpu);
    one.note += (one.note.empty() || note.empty() ? "" : "; ") + note;
  }
  const auto is_launch_bound = [](const auto& pair) { return pair.first->reason == Reason::launch_bound; };
  if (const auto count = std::size_t(std::ranges::count_if(partners, is_launch_bound)); count > 0) {
    shown.notes.push_back("In " + counted(count, "benchmark") +
                          ", the script's own timer mostly reads how long launching takes. That time counts "
                          "only if it changes a lot, and the time on the GPU decides the rest.");
  }
  return shown;
}

}  // namespace benchgate
