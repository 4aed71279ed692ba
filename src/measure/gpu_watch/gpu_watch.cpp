#include "measure/gpu_watch/gpu_watch.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/system/interrupt.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

/// A process takes longer than this to start CUDA, so none is missed.
constexpr std::chrono::milliseconds sampling_period(100);

std::string cuda_toolkit(const Session& session) {
  constexpr const char* script = R"(nvcc --version || "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" --version)";
  const std::string output = session.run(script, {}, std::chrono::seconds(30), "").output;
  const auto version = output.find(", V");
  if (version == std::string::npos) return {};
  return "CUDA " + abbreviate(printable(split(output.substr(version + 3) + '\n', '\n').front()), 40);
}

}  // namespace

GpuWatch::GpuWatch(const Session& session) : session_(session) {
  if (const auto gpus = session.gpus(); !gpus.empty()) device_ = NvmlDevice::open(gpus.front());
}

std::vector<GpuSample> GpuWatch::samples_during(const std::function<void()>& work) const {
  std::vector<GpuSample> samples;
  {
    const std::jthread sampler([&](const std::stop_token& stop) {
      std::mutex mutex;
      std::condition_variable_any wake;
      std::unique_lock lock(mutex);
      do {
        samples.push_back(device_->sample());
      } while (!wake.wait_for(lock, stop, sampling_period, [&] { return stop.stop_requested(); }));
    });
    work();
  }
  // The first shows what the process before left behind.
  if (samples.size() > 1) samples.erase(samples.begin());
  return samples;
}

GpuSample GpuWatch::settled_sample() const {
  // The driver averages over up to a second, so at first the utilization is still the benchmark's own.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  GpuSample sample = device_->sample();
  while (sample.is_busy() && std::chrono::steady_clock::now() < deadline) {
    sleep_unless_interrupted(sampling_period / 4);
    sample = device_->sample();
  }
  return sample;
}

RoundSamples GpuWatch::watch_round(const std::array<Side, 2>& order, const std::function<void(Side)>& run) {
  RoundSamples samples;
  if (!device_) {
    for (const Side side : order) run(side);
    return samples;
  }
  samples.before = at_rest_ ? *at_rest_ : settled_sample();
  for (const Side side : order) samples.during[side] = samples_during([&] { run(side); });
  samples.after = device_->sample();
  is_used_ = is_used_ || samples.shows_use();
  if (samples.after.is_busy() && is_used_) samples.after = settled_sample();
  at_rest_ = samples.after;
  is_used_ = is_used_ || samples.shows_use();
  return samples;
}

void GpuWatch::note_new_processes() {
  if (at_rest_) at_rest_ = settled_sample();
}

bool GpuWatch::wait_until_quiet(Seconds deadline) {
  if (!is_used_ || !at_rest_->is_busy()) return true;
  session_.report_progress("Waiting for other work on the GPU to end");
  // A pause between two bursts of that work is not its end.
  constexpr int quiet_samples = 10;
  for (int quiet = 0; quiet < quiet_samples; quiet = at_rest_->is_busy() ? 0 : quiet + 1) {
    if (session_.elapsed() >= deadline) return false;
    sleep_unless_interrupted(sampling_period);
    at_rest_ = device_->sample();
  }
  return true;
}

std::optional<std::string> GpuWatch::blind_spot() const {
  if (!device_ || !device_->is_mig()) return std::nullopt;
  if (!is_used_)
    return "The GPU is a MIG device, and the driver listed no benchmark's process on it, so rounds were not "
           "watched for throttling or other work.";
  return "The GPU is a MIG device, so its clocks, temperature and throttling are the whole card's. The "
         "driver does not say how busy it is, so other work was noticed only if its process started on this "
         "device during a round.";
}

void GpuWatch::complete(Testbed& testbed) const {
  if (!is_used_) return;
  const Testbed watched = device_->identity();
  if (!testbed.device.empty() && testbed.device != watched.device) return;
  testbed.device = watched.device;
  if (testbed.driver.empty()) testbed.driver = watched.driver;
  try {
    if (testbed.toolkit.empty() && interrupt_signal() == 0) testbed.toolkit = cuda_toolkit(session_);
  } catch (const CommandFailure&) {
    // The job is out of time, which its report says already.
    return;
  } catch (const Interrupted&) {
    // The rounds that are finished still get their report.
    return;
  }
}

}  // namespace benchgate
