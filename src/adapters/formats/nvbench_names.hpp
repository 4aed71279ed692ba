#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/model/result.hpp"

// What nvbench's JSON and its CSV have in common, so that both give a state one name.

namespace benchgate {

/// The values of one benchmark's axes of floats.
class FloatAxes {
 public:
  void add(const std::string& axis, double value);

  /// Rounded, as in nvbench's tables, unless that would give two values one name.
  std::string shown(const std::string& axis, double value) const;

  static std::string rounded(double value);
  static std::string exact(double value);

 private:
  std::map<std::pair<std::string, std::string>, std::set<double>> values_;
};

struct NvbenchAxis {
  std::string name;
  /// Used unless it is a float.
  std::string text;
  std::optional<double> number;
};

Result name_nvbench_state(const std::string& benchmark, const std::vector<NvbenchAxis>& axes,
                          const FloatAxes& floats);

/// A device goes by its model, never its index, which changes from run to run. A second of one model is "#2".
class DeviceNames {
 public:
  const std::string& of(const std::string& index, const std::string& model);

  /// Empty unless all were of one model.
  std::string only_model() const { return counts_.size() == 1 ? counts_.begin()->first : ""; }

 private:
  std::map<std::pair<std::string, std::string>, std::string> names_;
  std::map<std::string, int> counts_;
};

}  // namespace benchgate
