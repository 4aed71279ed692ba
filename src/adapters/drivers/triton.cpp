#include <fmt/core.h>

#include "adapters/drivers/python_driver.hpp"
#include "adapters/formats/heading.hpp"
#include "adapters/formats/readers.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

class TritonDriver : public PythonDriver {
 public:
  std::optional<Tool> tool() const override { return Tool::triton; }

  bool is_named_in(const ShellCommand& command) const override { return script_word(command) != nullptr; }

  /// These say how many milliseconds a call of `do_bench` gets at most.
  std::vector<Flags> short_flags(const UserSettings& /*user*/) const override {
    return {{"warmup=2", "rep=10"}};
  }

  bool marks_own_calls() const override { return true; }

 private:
  std::string parent_script(const Program& program) const override {
    return with_runner(program, "benchgate_triton.py");
  }

  /// The function may return a time or a rate, and only the plot's label says which.
  void finish_row(Result& result, const std::string& label, const ReadOptions& options) const override {
    const Heading heading = read_heading(std::string(trim(label)));
    const auto better = heading.better ? heading.better : stated_direction(options);
    if (!better) {
      throw InputError(fmt::format(
          R"(the ylabel "{}" of {} does not show which way is better; put a unit such as ms or GB/s in it, or set )"
          R"(metrics = ["value:lower"] or ["value:higher"], which for benchgate ab is --metric value:lower)",
          printable(label), printable(result.id.name)));
    }
    result.metric = Metric(heading.unit, better);
  }
};

}  // namespace

const Driver& triton_driver() {
  static const TritonDriver driver;
  return driver;
}

}  // namespace benchgate
