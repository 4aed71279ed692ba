#include "adapters/formats/nvbench_names.hpp"

#include <fmt/core.h>

#include "adapters/formats/identity.hpp"

namespace benchgate {

void FloatAxes::add(const std::string& axis, double value) {
  values_[{axis, rounded(value)}].insert(value);
}

std::string FloatAxes::shown(const std::string& axis, double value) const {
  return values_.at({axis, rounded(value)}).size() == 1 ? rounded(value) : exact(value);
}

std::string FloatAxes::rounded(double value) {
  return fmt::format("{:.5g}", value);
}

std::string FloatAxes::exact(double value) {
  return fmt::format("{}", value);
}

Result name_nvbench_state(const std::string& benchmark, const std::vector<NvbenchAxis>& axes,
                          const FloatAxes& floats) {
  Result result;
  result.axes.reserve(axes.size());
  for (const NvbenchAxis& axis : axes)
    result.axes.emplace_back(axis.name, axis.number ? floats.shown(axis.name, *axis.number) : axis.text);
  result.id.name = with_axes(benchmark, result.axes);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!axes[i].number) continue;
    Axes other = result.axes;
    for (const auto text : {FloatAxes::rounded, FloatAxes::exact}) {
      other[i].second = text(*axes[i].number);
      add_alias(result, with_axes(benchmark, other));
    }
  }
  return result;
}

const std::string& DeviceNames::of(const std::string& index, const std::string& model) {
  const auto [known, is_new] = names_.try_emplace({index, model}, model);
  if (is_new && !model.empty() && ++counts_[model] > 1) known->second += fmt::format(" #{}", counts_[model]);
  return known->second;
}

}  // namespace benchgate
