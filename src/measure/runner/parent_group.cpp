#include "measure/runner/parent_group.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <random>
#include <utility>

#include <sched.h>

#include "measure/runner/parent_pool.hpp"
#include "verdict/stats/sequential_test.hpp"

namespace benchgate {
namespace {

int usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

double available_memory() {
  double bytes = HUGE_VAL;
  std::ifstream facts("/proc/meminfo");
  for (std::string word; facts >> word;) {
    if (double kibibytes = 0; word == "MemAvailable:" && facts >> kibibytes) bytes = 1024 * kibibytes;
  }
  // A container's own limit does not show there.
  double limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(bytes, limit) : bytes;
}

/// How many of each side's processes fit.
double fitting(double free, double each) {
  // The rest is for the process that is measuring, and for what a start takes and gives back.
  constexpr double waiting_share = 0.6;
  return each > 0 ? waiting_share * free / (2 * each) : HUGE_VAL;
}

}  // namespace

ParentGroup::ParentGroup() : free_bytes_(available_memory()) {}

std::size_t ParentGroup::batch_size() const {
  // As many as the first look takes, or up to twice that if each gets a core.
  const double wanted = std::clamp(usable_cores() / 2, stats::first_look, 2 * stats::first_look);
  // Until one has told, a process is taken to need as much as one with PyTorch and CUDA.
  constexpr double usual_bytes = 1 << 30;
  if (admitted_size() == 0) return 0;
  return std::min(
      most_,
      std::size_t(std::min(wanted, fitting(free_bytes_, largest_.bytes > 0 ? largest_.bytes : usual_bytes))));
}

std::size_t ParentGroup::admitted_size() const {
  return std::size_t(std::min<double>(most_rounds, fitting(largest_.free_gpu_bytes, largest_.gpu_bytes)));
}

void ParentGroup::note(const Readiness& readiness) {
  for (const auto figure : {&Readiness::bytes, &Readiness::gpu_bytes, &Readiness::free_gpu_bytes})
    largest_.*figure = std::max(largest_.*figure, readiness.*figure);
}

void ParentGroup::start_planned() {
  // The order of starting decides which cores and memory a process gets, and so part of its luck. If one
  // side's always came first, that luck would be the same in every round.
  std::mt19937 chance(std::random_device{}());
  for (bool has_acted = true; std::exchange(has_acted, false);) {
    std::ranges::shuffle(pools_, chance);
    for (ParentPool* pool : pools_) has_acted |= pool->take_planned_step();
  }
}

std::size_t ParentGroup::end_all() {
  std::size_t most = 0;
  for (ParentPool* pool : pools_) most = std::max(most, pool->end_all());
  return most;
}

}  // namespace benchgate
