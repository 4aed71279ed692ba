#pragma once

#include <functional>
#include <memory>

#include "app/arguments/parse.hpp"

namespace benchgate::cli {

/// Carries out a parsed command, and returns its exit code.
using Action = std::function<int()>;

/// A command is a class whose constructor binds options to its members, so it must never move.
template <typename Command>
Action action_of(CLI::App& command) {
  return [state = std::make_shared<Command>(command)] { return (*state)(); };
}

// Each declares its command's options on `command`.
Action define_init(CLI::App& command);
Action define_list(CLI::App& command);
Action define_run(CLI::App& command);
Action define_trace(CLI::App& command);
Action define_ci(CLI::App& command);
Action define_publish(CLI::App& command);
Action define_ab(CLI::App& command);
Action define_compare(CLI::App& command);
Action define_code_diff(CLI::App& command);
Action define_bisect(CLI::App& command);
Action define_convert(CLI::App& command);
Action define_doctor(CLI::App& command);
Action define_record(CLI::App& command);
Action define_import(CLI::App& command);
Action define_export(CLI::App& command);
Action define_calibrate(CLI::App& command);
Action define_changes(CLI::App& command);

}  // namespace benchgate::cli
