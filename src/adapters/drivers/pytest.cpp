#include <algorithm>

#include <fmt/core.h>

#include "adapters/drivers/python_driver.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

class PytestDriver : public PythonDriver {
 public:
  std::optional<Tool> tool() const override { return Tool::pytest; }

  bool is_named_in(const ShellCommand& command) const override { return runs_pytest(command); }

  bool wrote_help(std::string_view text) const override {
    return text.find("--benchmark-max-time") != std::string_view::npos;
  }

  /// This is no flag of pytest's. It says what the plugin sets, where the project has not.
  std::vector<Flags> short_flags(const UserSettings& user) const override {
    if (user.sets("--benchmark-max-time")) return {};
    return {{"max_time=0.03"}};
  }

 private:
  std::string parent_script(const Program& program) const override {
    return with_plugin(program, "benchgate_pytest");
  }

  void finish_row(Result& result, const std::string& /*label*/, const ReadOptions& options) const override {
    // A history has the rate that pytest-benchmark's JSON gives, which comes from the mean.
    if (!options.keeps_recorded_units && std::ranges::count(options.metrics, "value") == 0) return;
    result.value = 1e9 / result.counters["mean_time"];
    result.mean.reset();
    result.metric = Metric("iter/sec");
  }
};

}  // namespace

const Driver& pytest_driver() {
  static const PytestDriver driver;
  return driver;
}

}  // namespace benchgate
