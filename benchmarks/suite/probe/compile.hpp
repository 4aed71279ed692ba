#pragma once

namespace benchgate::suite {

/// Compiles a small kernel from source to the device's machine code, or throws.
void compile_at_run_time();

}  // namespace benchgate::suite
