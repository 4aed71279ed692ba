#pragma once

#include <functional>

#include "adapters/drivers/driver.hpp"

namespace benchgate {

/// How both sides of a suite are run.
struct DriverChoice {
  /// They differ only if the sides have different harnesses. Then neither is shortened.
  Sides<const Driver*> drivers{&plain_driver(), &plain_driver()};
  /// What both sides are given to shorten them.
  Flags flags;

  SuiteMethod method(const std::string& suite) const;
};

/// What is known about one side before it is asked.
struct Candidate {
  const Program* program = nullptr;
  std::optional<Tool> tool;
  /// The command has `{filter_file}`.
  bool reads_filter_file = false;
};

using Ask = std::function<Answer(Side, const Launch&)>;

/// Finds each side's harness, from `tool`, from its command or from its `--help`. Then it tries the harness's
/// flags in dry runs, and takes the first that both sides accept. A side without a program is left out.
DriverChoice choose_drivers(const Sides<Candidate>& sides, Sampling sampling, UserSettings user,
                            const Ask& ask);

}  // namespace benchgate
